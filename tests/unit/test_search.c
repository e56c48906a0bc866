// The stopping rule and both searches, against a simulated host. `build/unit/test_search --verbose` prints the rates.
#include "analysis/proof/search.h"

#include <math.h>

enum { MAX_ROUNDS = 100, MAX_TRIALS = 16, MAX_PIECES = 64 };

// How several guilty pieces make the slowdown.
typedef enum { EACH_A_PART, ONLY_TOGETHER, EITHER_ALONE, WORSE_ALONE } Interplay;

typedef struct {
    const char *guilty; // a mask, as long as there are pieces
    Interplay interplay;
    const char *linked;         // pieces that cannot be undone apart
    const char *groups;         // likewise, those with the same letter
    const char *pulled;         // pieces that the first one takes along, but that can be undone without it
    const char *pulled_by_last; // likewise
    const char *broken;         // pieces whose experiments do not run, unless all of them are undone
    const char *inert;          // pieces that change no bytecode
    bool skewed;                // the first pieces are much likelier than the last
    double slowdown, noise;
    double drift; // between rounds
    GRand *random;
    size_t forks;
    size_t triage_pairs; // 0 stands for few
    bool unfinished;     // the last search said that it had not narrowed a finding to the end
} World;

static double fork_time(World *world, double slowdown) {
    double radius = sqrt(-2 * log(1 - g_rand_double(world->random)));
    world->forks++;
    return (1 + slowdown) * exp(world->noise * radius * cos(2 * G_PI * g_rand_double(world->random)));
}

static Proof experiment(World *world, double left, double share) {
    double base[MAX_ROUNDS], head[MAX_ROUNDS], patched[MAX_ROUNDS];
    Proof proof = {0};
    for (size_t n = 0; !proof.final; n++) {
        double level = world->drift > 0 ? exp(g_rand_double_range(world->random, -world->drift, world->drift)) : 1;
        base[n] = level * fork_time(world, 0);
        head[n] = level * fork_time(world, world->slowdown);
        patched[n] = level * fork_time(world, left * world->slowdown);
        proof = proof_judge(&(Rounds){base, head, patched, n + 1, proof_max_rounds(0, world->triage_pairs), share});
    }
    return proof;
}

static size_t overlap(const char *a, const char *b) {
    size_t count = 0;
    for (size_t i = 0; a && a[i]; i++)
        count += a[i] == '1' && b[i] == '1';
    return count;
}

static size_t size_of(const char *mask) {
    return overlap(mask, mask);
}

static bool close_links(char *pieces, void *data) {
    const World *world = data;
    for (size_t i = 0; overlap(world->linked, pieces) && pieces[i]; i++)
        pieces[i] = MAX(pieces[i], world->linked[i]);
    for (size_t i = 0; world->groups && pieces[i]; i++)
        for (size_t other = 0; pieces[i] == '1' && pieces[other]; other++)
            if (world->groups[other] == world->groups[i])
                pieces[other] = '1';
    for (size_t i = 0; world->pulled && pieces[0] == '1' && pieces[i]; i++)
        pieces[i] = MAX(pieces[i], world->pulled[i]);
    for (size_t i = 0; world->pulled_by_last && g_str_has_suffix(pieces, "1") && pieces[i]; i++)
        pieces[i] = MAX(pieces[i], world->pulled_by_last[i]);
    return overlap(world->inert, pieces) < size_of(pieces);
}

static Proof undo(World *world, const char *pieces, double share) {
    size_t broken = overlap(world->broken, pieces), undone = overlap(world->guilty, pieces);
    if (broken > 0 && (broken < size_of(world->broken) || broken == 1))
        return (Proof){.outcome = PROOF_NOT_RUN, .final = true};
    double part = (double)undone / (double)MAX(1, size_of(world->guilty));
    if (world->interplay == WORSE_ALONE)
        return experiment(world, part == 1 ? 0 : 1 + 4 * part, share);
    double left = world->interplay == ONLY_TOGETHER  ? undone == 0
                  : world->interplay == EITHER_ALONE ? part < 1
                                                     : 1 - part;
    return experiment(world, left, share);
}

// Returns the union of the findings. `guesses` ends with one that has no pieces.
static char *search(World *world, const Claim *guesses, size_t *trial_count) {
    size_t ranking[MAX_PIECES], pieces = strlen(world->guilty);
    double weights[MAX_PIECES];
    for (size_t i = 0; i < pieces; i++) {
        ranking[i] = i;
        weights[i] = world->skewed ? 1 / (double)(i + 1) : 1;
    }
    SearchSpace space = {pieces, ranking, weights, guesses, 0, close_links, world};
    while (guesses[space.guess_count].pieces)
        space.guess_count++;
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func(g_free);
    Trial trials[MAX_TRIALS];
    for (size_t count = 0;; count++) {
        g_auto(SearchStep) step = search_next(&space, trials, count);
        if (!step.pieces || count == MAX_TRIALS) {
            char *found = g_strnfill(pieces, '0');
            for (guint f = 0; f < step.findings->len; f++)
                for (size_t i = 0; i < pieces; i++)
                    found[i] = MAX(found[i], trials[g_array_index(step.findings, size_t, f)].claim.pieces[i]);
            *trial_count = count;
            world->unfinished = step.unfinished->len > 0;
            return found;
        }
        g_ptr_array_add(masks, g_strdup(step.pieces));
        trials[count] =
            (Trial){{.pieces = masks->pdata[count], .share = step.share}, undo(world, step.pieces, step.share)};
    }
}

#define GUESS(mask, part)                                                                                              \
    { .pieces = (mask), .share = (part) }
#define NO_GUESS                                                                                                       \
    { GUESS(NULL, 0) }

static const struct Search {
    const char *path;
    World world;
    Claim guesses[3];
    const char *found;
    size_t most_trials;
} SEARCHES[] = {
    {"/search/right-guess", {.guilty = "00100000"}, {GUESS("00100000", 1)}, "00100000", 1},
    {"/search/wrong-guess", {.guilty = "00000010"}, {GUESS("10000000", 1)}, "00000010", 6},
    {"/search/no-guess", {.guilty = "00000001"}, NO_GUESS, "00000001", 4},
    {"/search/only-together", {.guilty = "01000100", .interplay = ONLY_TOGETHER}, NO_GUESS, "01000100", 8},
    {"/search/either-alone", {.guilty = "1001", .interplay = EITHER_ALONE}, {GUESS("1111", 1)}, "1001", 10},
    {"/search/worse-alone", {.guilty = "10001000", .interplay = WORSE_ALONE}, {GUESS("11111111", 1)}, "10001000", 11},
    {"/search/two-parts", {.guilty = "10000100"}, {GUESS("10000000", 1)}, "10000100", 8},
    {"/search/two-guesses", {.guilty = "10000100"}, {GUESS("10000000", 0.5), GUESS("00000100", 0.5)}, "10000100", 2},
    {"/search/linked", {.guilty = "00100000", .linked = "00100010"}, {GUESS("00100000", 1)}, "00100010", 1},
    {"/search/guess-takes-the-guilty-along",
     {.guilty = "00100000", .pulled = "00100000"},
     {GUESS("10000000", 1)},
     "00100000",
     2},
    {"/search/second-guess-takes-the-first-along",
     {.guilty = "00100000", .pulled = "00100000"},
     {GUESS("00100000", 0.65), GUESS("10000000", 0.35)},
     "00100000",
     1},
    {"/search/innocent-comes-along-with-a-part",
     {.guilty = "00100001", .pulled = "00100000"},
     {GUESS("00100000", 0.5), GUESS("10000000", 0.5)},
     "00100001",
     6},
    {"/search/one-hunk-of-a-method", {.guilty = "00100000"}, {GUESS("11110000", 1)}, "00100000", 3},
    {"/search/right-core", {.guilty = "0010"}, {{"1111", 1, .core = "0010"}}, "0010", 1},
    {"/search/wrong-core", {.guilty = "0010"}, {{"1111", 1, .core = "1000"}}, "0010", 4},
    {"/search/core-is-a-part", {.guilty = "1010", .interplay = EITHER_ALONE}, {{"1111", 1, .core = "1000"}}, "1010", 9},
    {"/search/hunk-with-its-import",
     {.guilty = "10000000", .pulled = "00000001", .inert = "00000001"},
     {GUESS("10000000", 1)},
     "10000001",
     1},
    {"/search/innocent-beside-a-demanded-hunk", {.guilty = "1000", .pulled = "0011"}, {GUESS("1100", 1)}, "1011", 3},
    {"/search/linked-innocents-in-both-halves",
     {.guilty = "00100", .linked = "01010", .pulled_by_last = "11110"},
     {GUESS("11111", 1)},
     "00100",
     5},
    {"/search/broken-guess", {.guilty = "00000100", .broken = "10000000"}, {GUESS("10000000", 1)}, "00000100", 7},
    {"/search/guess-runs-only-with-its-file",
     {.guilty = "1000", .broken = "1100"},
     {{"1000", 1, .wider = "1110"}},
     "1100",
     6},
    {"/search/not-in-any-piece", {.guilty = "00000000"}, {GUESS("10000000", 1)}, "00000000", 8},
};

static void check_search(const void *data) {
    const struct Search *c = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    World world = c->world;
    world.slowdown = 0.8;
    world.noise = 0.02;
    world.random = random;
    size_t trials = 0;
    g_autofree char *found = search(&world, c->guesses, &trials);
    g_assert_cmpstr(found, ==, c->found);
    g_assert_cmpuint(trials, <=, c->most_trials);
}

// Each overload has a likely hunk and two less likely ones, which compile only together.
static void check_overloads_edited_alike(void) {
    const char *groups = "abcdefgaabbccddeeffgg";
    g_autofree char *all = g_strnfill(strlen(groups), '1');
    for (size_t i = 0; groups[i]; i++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(1);
        g_autofree char *guilty = g_strnfill(strlen(groups), '0');
        guilty[i] = '1';
        World world = {guilty, .groups = groups, .skewed = true, .slowdown = 0.8, .noise = 0.02, .random = random};
        size_t trials = 0;
        g_autofree char *found = search(&world, (Claim[]){GUESS(all, 1), GUESS(NULL, 0)}, &trials);
        g_assert_cmpint(found[i], ==, '1');
        g_assert_cmpuint(size_of(found), ==, 3);
        g_assert_cmpuint(trials, <=, 6);
    }
}

// 5-15% between forks, and a slowdown from twice that up to 100%.
static World random_world(GRand *random) {
    double noise = g_rand_double_range(random, 0.05, 0.15);
    return (World){.noise = noise, .slowdown = g_rand_double_range(random, 2 * noise, 1), .random = random};
}

static void check_rule_rates(void) {
    enum { RUNS = 4000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    double guilty = 0, innocent = 0, false_alarm = 0, forks = 0;
    for (int i = 0; i < RUNS; i++) {
        World world = random_world(random);
        guilty += experiment(&world, 0, 1).outcome == PROOF_CONFIRMED;
        forks += (double)world.forks;
        innocent += experiment(&world, 1, 1).outcome == PROOF_CONFIRMED;
        world.slowdown = 0;
        false_alarm += i % 4 == 0 && experiment(&world, 1, 1).outcome == PROOF_CONFIRMED;
    }
    g_test_message("confirmed: guilty %.1f%% in %.1f forks, innocent %.2f%%, after a false alarm %.2f%%",
                   100 * guilty / RUNS, forks / RUNS, 100 * innocent / RUNS, 400 * false_alarm / RUNS);
    g_assert_cmpfloat(guilty / RUNS, >, 0.9);
    g_assert_cmpfloat(innocent / RUNS, <, 0.005);
    g_assert_cmpfloat(4 * false_alarm / RUNS, <, 0.01);
}

// The slowdown is as large as the noise, which triage sees in about 25 pairs.
static void check_small_slowdown(void) {
    enum { RUNS = 2000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    World world = {.noise = 0.1, .slowdown = 0.1, .random = random, .triage_pairs = 25};
    double guilty = 0, innocent = 0;
    for (int i = 0; i < RUNS; i++) {
        guilty += experiment(&world, 0, 1).outcome == PROOF_CONFIRMED;
        innocent += experiment(&world, 1, 1).outcome == PROOF_CONFIRMED;
    }
    g_test_message("confirmed: guilty %.1f%%, innocent %.2f%%", 100 * guilty / RUNS, 100 * innocent / RUNS);
    g_assert_cmpfloat(guilty / RUNS, >, 0.9);
    g_assert_cmpfloat(innocent / RUNS, <, 0.01);
}

static void check_drifting_host(void) {
    enum { RUNS = 2000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    World world = {.noise = 0.08, .drift = 0.35, .slowdown = 0.3, .random = random};
    double guilty = 0, innocent = 0;
    for (int i = 0; i < RUNS; i++)
        guilty += experiment(&world, 0, 1).outcome == PROOF_CONFIRMED;
    double forks = (double)world.forks / RUNS;
    for (int i = 0; i < RUNS; i++)
        innocent += experiment(&world, 1, 1).outcome == PROOF_CONFIRMED;
    g_test_message("confirmed: guilty %.1f%% in %.1f forks, innocent %.2f%%", 100 * guilty / RUNS, forks,
                   100 * innocent / RUNS);
    g_assert_cmpfloat(guilty / RUNS, >, 0.95);
    g_assert_cmpfloat(innocent / RUNS, <, 0.005);
}

static void check_search_cut_short(void) {
    size_t ranking[] = {0, 1, 2, 3};
    double weights[] = {1, 1, 1, 1};
    World world = {0};
    SearchSpace space = {4, ranking, weights, NULL, 0, close_links, &world};
    Trial trials[] = {{GUESS("1100", 1), {.outcome = PROOF_CONFIRMED, .recovered = 1, .final = true}},
                      {GUESS("1000", 1), {.outcome = PROOF_INCONCLUSIVE, .final = true}}};
    g_auto(SearchStep) step = search_next(&space, trials, G_N_ELEMENTS(trials));
    g_assert_true(step.stalled && step.findings->len == 1 && step.unfinished->len == 1);
    g_assert_cmpuint(g_array_index(step.findings, size_t, 0), ==, 0);
}

static void check_wider_set_stands(void) {
    size_t ranking[] = {0, 1, 2, 3};
    double weights[] = {1, 1, 1, 1};
    World world = {0};
    Claim guess = {"1000", 1, .wider = "1110"};
    SearchSpace space = {4, ranking, weights, &guess, 1, close_links, &world};
    Trial trials[] = {{GUESS("1000", 1), {.outcome = PROOF_NOT_RUN, .final = true}},
                      {GUESS("1110", 1), {.outcome = PROOF_CONFIRMED, .recovered = 1, .final = true}}};
    g_auto(SearchStep) step = search_next(&space, trials, G_N_ELEMENTS(trials));
    g_assert_true(step.pieces && step.findings->len == 1 && step.unfinished->len == 1);
    g_assert_cmpuint(g_array_index(step.findings, size_t, 0), ==, 1);
}

// Each guess is a method of four hunks. The guilty ones lie in the guesses, or anywhere else.
static const struct Rates {
    const char *path;
    int guilty, guesses;
    bool guessed;
    Interplay interplay;
    double least_found;
} RATES[] = {
    {"/search/rates/right-method", 1, 1, true, EACH_A_PART, 0.9},
    {"/search/rates/wrong-method", 1, 1, false, EACH_A_PART, 0.85},
    {"/search/rates/only-together", 2, 0, false, ONLY_TOGETHER, 0.85},
    {"/search/rates/two-causes", 2, 2, true, EACH_A_PART, 0.5},
};

static void check_search_rates(const void *data) {
    enum { RUNS = 600, METHOD = 4 };
    const struct Rates *c = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree char *first = g_strnfill(MAX_PIECES, '0'), *second = g_strdup(first);
    memset(first, '1', METHOD);
    memset(second + METHOD, '1', METHOD);
    Claim guesses[3] = {GUESS(first, 1.0 / c->guesses), GUESS(second, 0.5)};
    guesses[c->guesses].pieces = NULL;
    double found_any = 0, found_all = 0, innocent = 0, unfinished = 0, experiments = 0;
    for (int i = 0; i < RUNS; i++) {
        g_autofree char *guilty = g_strnfill(MAX_PIECES, '0');
        for (int n = 0; size_of(guilty) < (size_t)c->guilty; n++)
            guilty[c->guessed ? g_rand_int_range(random, n * METHOD, (n + 1) * METHOD)
                              : g_rand_int_range(random, METHOD, MAX_PIECES)] = '1';
        World world = random_world(random);
        world.guilty = guilty;
        world.interplay = c->interplay;
        world.skewed = true;
        size_t trials = 0;
        g_autofree char *found = search(&world, guesses, &trials);
        found_any += size_of(found) > 0 && overlap(found, guilty) == size_of(found);
        found_all += g_str_equal(found, guilty);
        unfinished += world.unfinished;
        innocent += !world.unfinished && size_of(found) > overlap(found, guilty);
        experiments += (double)trials;
    }
    g_test_message("only guilty hunks %.1f%%, all of them %.1f%%, not narrowed to the end %.1f%%, an innocent one "
                   "%.2f%%, %.1f experiments",
                   100 * found_any / RUNS, 100 * found_all / RUNS, 100 * unfinished / RUNS, 100 * innocent / RUNS,
                   experiments / RUNS);
    g_assert_cmpfloat(found_any / RUNS, >, c->least_found);
    g_assert_cmpfloat(innocent / RUNS, <, 0.01);
}

static void check_faster_than_base(void) {
    const double base[] = {100, 101, 99}, head[] = {200, 202, 198}, patched[] = {40, 41, 39};
    Proof proof = proof_judge(&(Rounds){base, head, patched, 3, MAX_ROUNDS, 1});
    g_assert_true(proof.final && proof.suspect && !proof.partial);
    g_assert_cmpint(proof.outcome, ==, PROOF_INCONCLUSIVE);
}

static void check_recovery(void) {
    const double base[] = {100, 101, 99}, head[] = {200, 202, 198}, patched[] = {110, 111, 109};
    Proof proof = proof_judge(&(Rounds){base, head, patched, 3, MAX_ROUNDS, 1});
    g_assert_cmpint(proof.outcome, ==, PROOF_CONFIRMED);
    g_assert_cmpfloat_with_epsilon(proof.recovered, 0.9, 0.001);
    g_assert_true(proof.low > 0.85 && proof.low < 0.9 && proof.high > 0.9 && proof.high < 0.95);
}

// One letter a commit, from base to head: Fast, Slow, or X for one that does not build.
static Bisection bisect(const char *commits) {
    static const Proof FAST = {.outcome = PROOF_CONFIRMED}, SLOW = {.outcome = PROOF_REFUTED}, BROKEN = {0};
    const Proof *outcomes[16] = {0};
    for (;;) {
        Bisection state = bisect_next(outcomes, strlen(commits) - 1);
        if (!state.next)
            return state;
        g_assert_null(outcomes[state.next]);
        outcomes[state.next] = commits[state.next] == 'F' ? &FAST : commits[state.next] == 'S' ? &SLOW : &BROKEN;
    }
}

static void check_bisection(void) {
    static const struct {
        const char *commits;
        size_t fast, slow;
    } CASES[] = {{"FS", 0, 1},     {"FSSSSS", 0, 1}, {"FFFSSS", 2, 3},
                 {"FFFFFS", 4, 5}, {"FFXFSS", 3, 4}, {"FFXXSS", 1, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Bisection got = bisect(CASES[i].commits);
        g_assert_cmpuint(got.fast, ==, CASES[i].fast);
        g_assert_cmpuint(got.slow, ==, CASES[i].slow);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SEARCHES); i++)
        g_test_add_data_func(SEARCHES[i].path, &SEARCHES[i], check_search);
    for (size_t i = 0; i < G_N_ELEMENTS(RATES); i++)
        g_test_add_data_func(RATES[i].path, &RATES[i], check_search_rates);
    g_test_add_func("/search/bisection", check_bisection);
    g_test_add_func("/search/overloads-edited-alike", check_overloads_edited_alike);
    g_test_add_func("/search/cut-short", check_search_cut_short);
    g_test_add_func("/search/wider-set-stands", check_wider_set_stands);
    g_test_add_func("/proof/small-slowdown", check_small_slowdown);
    g_test_add_func("/proof/drifting-host", check_drifting_host);
    g_test_add_func("/proof/rates", check_rule_rates);
    g_test_add_func("/proof/faster-than-base", check_faster_than_base);
    g_test_add_func("/proof/recovery", check_recovery);
    return g_test_run();
}

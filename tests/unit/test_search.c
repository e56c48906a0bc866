// The stopping rule and both searches, against a simulated host. `build/unit/test_search --verbose` prints the rates.
#include "analysis/proof/search.h"

#include <math.h>

enum { MAX_ROUNDS = 20, MAX_TRIALS = 12, UNITS = 8 };

typedef struct {
    const char *guilty; // a mask
    bool together;      // slow only while all guilty units are in; else each adds an equal part
    const char *linked; // units that cannot be restored apart
    const char *pulled; // units that the first one takes along, but that can be restored without it
    const char *broken; // units whose experiments do not run
    double slowdown, noise;
    GRand *random;
    size_t forks;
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
        base[n] = fork_time(world, 0);
        head[n] = fork_time(world, world->slowdown);
        patched[n] = fork_time(world, left * world->slowdown);
        proof = proof_judge(&(Rounds){base, head, patched, n + 1, MAX_ROUNDS, share});
    }
    return proof;
}

static size_t overlap(const char *a, const char *b) {
    size_t count = 0;
    for (size_t i = 0; a && a[i]; i++)
        count += a[i] == '1' && b[i] == '1';
    return count;
}

static void close_links(char *units, const void *data) {
    const World *world = data;
    for (size_t i = 0; overlap(world->linked, units) && units[i]; i++)
        if (world->linked[i] == '1')
            units[i] = '1';
    for (size_t i = 0; world->pulled && units[0] == '1' && units[i]; i++)
        units[i] = MAX(units[i], world->pulled[i]);
}

// Returns the union of the findings.
static char *search(World *world, const char *guess, size_t *trial_count) {
    static const size_t RANKING[UNITS] = {0, 1, 2, 3, 4, 5, 6, 7};
    SearchSpace space = {UNITS, RANKING, &(Claim){guess, 1}, guess != NULL, close_links, world};
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func(g_free);
    Trial trials[MAX_TRIALS];
    for (size_t count = 0;; count++) {
        g_auto(SearchStep) step = search_next(&space, trials, count);
        if (!step.units || count == MAX_TRIALS) {
            char *found = g_strnfill(UNITS, '0');
            for (guint f = 0; f < step.findings->len; f++)
                for (size_t i = 0; i < UNITS; i++)
                    found[i] = MAX(found[i], trials[g_array_index(step.findings, size_t, f)].claim.units[i]);
            *trial_count = count;
            return found;
        }
        double undone =
            (double)overlap(world->guilty, step.units) / (double)MAX(1, overlap(world->guilty, world->guilty));
        g_ptr_array_add(masks, g_strdup(step.units));
        trials[count].claim = (Claim){masks->pdata[count], step.share};
        trials[count].proof = overlap(world->broken, step.units)
                                  ? (Proof){.outcome = PROOF_NOT_RUN, .final = true}
                                  : experiment(world, world->together ? undone == 0 : 1 - undone, step.share);
    }
}

static const struct Search {
    const char *path;
    World world;
    const char *guess, *found;
    size_t most_trials;
} SEARCHES[] = {
    {"/search/right-guess", {.guilty = "00100000"}, "00100000", "00100000", 1},
    {"/search/wrong-guess", {.guilty = "00000010"}, "10000000", "00000010", 6},
    {"/search/no-guess", {.guilty = "00000001"}, NULL, "00000001", 4},
    {"/search/only-together", {.guilty = "01000100", .together = true}, NULL, "01000100", 8},
    {"/search/two-parts", {.guilty = "10000100"}, "10000000", "10000100", 8},
    {"/search/linked", {.guilty = "00100000", .linked = "00100010"}, "00100000", "00100010", 1},
    {"/search/guess-takes-the-guilty-along", {.guilty = "00100000", .pulled = "00100000"}, "10000000", "00100000", 2},
    {"/search/broken-guess", {.guilty = "00000100", .broken = "10000000"}, "10000000", "00000100", 6},
    {"/search/not-in-any-unit", {.guilty = "00000000"}, "10000000", "00000000", 8},
};

static void check_search(const void *data) {
    const struct Search *c = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    World world = c->world;
    world.slowdown = 0.8;
    world.noise = 0.02;
    world.random = random;
    size_t trials = 0;
    g_autofree char *found = search(&world, c->guess, &trials);
    g_assert_cmpstr(found, ==, c->found);
    g_assert_cmpuint(trials, <=, c->most_trials);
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

static void check_search_rates(void) {
    enum { RUNS = 1500 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    double exact = 0, wrong = 0, experiments = 0;
    for (int i = 0; i < RUNS; i++) {
        char guilty[] = "00000000";
        guilty[g_rand_int_range(random, 1, UNITS)] = '1';
        World world = random_world(random);
        world.guilty = guilty;
        size_t trials = 0;
        g_autofree char *found = search(&world, "10000000", &trials);
        exact += g_str_equal(found, guilty);
        wrong += overlap(found, found) > 0 && !overlap(found, guilty);
        experiments += (double)trials;
    }
    g_test_message("after a wrong guess: found %.1f%%, only innocents confirmed %.2f%%, %.1f experiments",
                   100 * exact / RUNS, 100 * wrong / RUNS, experiments / RUNS);
    g_assert_cmpfloat(exact / RUNS, >, 0.85);
    g_assert_cmpfloat(wrong / RUNS, <, 0.005);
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
    g_test_add_func("/search/rates", check_search_rates);
    g_test_add_func("/search/bisection", check_bisection);
    g_test_add_func("/proof/rates", check_rule_rates);
    g_test_add_func("/proof/faster-than-base", check_faster_than_base);
    g_test_add_func("/proof/recovery", check_recovery);
    return g_test_run();
}

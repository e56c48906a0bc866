#include "analysis/proof/search.h"

#include <math.h>

typedef struct {
    const SearchSpace *space;
    const Trial *trials;
    size_t count;
    SearchStep step;
    char *settled; // pieces that a trial has cleared, or that a finding holds
    char *guilty;  // the latter
    bool blind;
} Replay;

// Stands for the trial of pieces that change nothing, or add nothing to what has been found.
static const Trial NO_EFFECT = {.proof = {.outcome = PROOF_REFUTED, .final = true}};

void search_step_clear(SearchStep *step) {
    g_clear_pointer(&step->pieces, g_free);
    g_clear_pointer(&step->findings, g_array_unref);
    g_clear_pointer(&step->unfinished, g_array_unref);
}

bool search_adds_to(const Proof *proof, double known) {
    return known == 0 || proof->low > known + PROOF_LEAST_SHARE / 2;
}

static size_t size_of(const char *pieces) {
    size_t size = 0;
    for (; *pieces; pieces++)
        size += *pieces == '1';
    return size;
}

static bool covers(const char *outer, const char *inner) {
    for (size_t i = 0; inner[i]; i++)
        if (inner[i] == '1' && outer[i] != '1')
            return false;
    return true;
}

static char *without(const char *pieces, const char *removed) {
    char *rest = g_strdup(pieces);
    for (size_t i = 0; rest[i]; i++)
        rest[i] = removed[i] == '1' ? '0' : rest[i];
    return rest;
}

static char *closure_of(const Replay *replay, const char *pieces) {
    char *closed = g_strdup(pieces);
    replay->space->close(closed, replay->space->data);
    return closed;
}

static void add_to(char *mask, const char *pieces) {
    for (size_t i = 0; pieces[i]; i++)
        if (pieces[i] == '1')
            mask[i] = '1';
}

static char *unsettled(const Replay *replay) {
    g_autofree char *all = g_strnfill(replay->space->count, '1');
    return without(all, replay->settled);
}

static bool has_ended(const Replay *replay) {
    return replay->step.pieces || replay->step.stalled;
}

static bool is_confirmed(const Trial *trial) {
    return trial && trial->proof.outcome == PROOF_CONFIRMED;
}

static bool helped(const Trial *trial) {
    return is_confirmed(trial) || (trial && trial->proof.partial);
}

// A confirmed trial answers for any share; another only for claims no smaller than its own.
static const Trial *find_trial(const Replay *replay, const char *pieces, double share) {
    const Trial *found = NULL;
    for (const Trial *trial = replay->trials; trial < replay->trials + replay->count; trial++) {
        if (!g_str_equal(trial->claim.pieces, pieces))
            continue;
        if (is_confirmed(trial))
            return trial;
        if (!found && (!trial->proof.partial || trial->claim.share <= share + 0.01))
            found = trial;
    }
    return found;
}

// The share of the slowdown that the findings within these pieces undo.
static double known_within(const Replay *replay, const char *pieces) {
    double known = 0;
    for (guint i = 0; i < replay->step.findings->len; i++) {
        const Trial *finding = &replay->trials[g_array_index(replay->step.findings, size_t, i)];
        known += covers(pieces, finding->claim.pieces) ? finding->proof.recovered : 0;
    }
    return known;
}

// The trial of these pieces. If there is none yet it becomes the next step, and the replay unwinds.
static const Trial *try_pieces(Replay *replay, const char *pieces, double share) {
    if (has_ended(replay))
        return NULL;
    share = CLAMP(share, PROOF_LEAST_SHARE, 1);
    g_autofree char *closed = g_strdup(pieces);
    const Trial *trial = replay->space->close(closed, replay->space->data)
                             ? find_trial(replay, closed, known_within(replay, closed) + share)
                             : &NO_EFFECT;
    double known = known_within(replay, closed);
    if (helped(trial) && !search_adds_to(&trial->proof, known))
        trial = &NO_EFFECT;
    if (!trial) {
        replay->step.pieces = g_steal_pointer(&closed);
        replay->step.share = fmin(known + share, 1);
        replay->step.blind = replay->blind;
    } else if (trial->proof.outcome == PROOF_INCONCLUSIVE && !trial->proof.partial && !trial->proof.suspect) {
        replay->step.stalled = true;
    } else if (trial->proof.outcome == PROOF_REFUTED && !trial->proof.partial) {
        add_to(replay->settled, pieces);
    }
    return trial;
}

// Makes a confirmed trial a finding, and returns the share of the slowdown that it adds to the earlier ones.
static double add_finding(Replay *replay, const Trial *trial) {
    if (covers(replay->guilty, trial->claim.pieces))
        return 0;
    double known = known_within(replay, trial->claim.pieces);
    size_t index = trial - replay->trials;
    g_array_append_val(replay->step.findings, index);
    add_to(replay->settled, trial->claim.pieces);
    add_to(replay->guilty, trial->claim.pieces);
    return trial->proof.recovered - known;
}

static double add_unfinished(Replay *replay, const Trial *trial) {
    size_t index = trial - replay->trials;
    g_array_append_val(replay->step.unfinished, index);
    return add_finding(replay, trial);
}

// The likelier part has about half of the weight, and neither is empty.
static void split(const Replay *replay, const char *pieces, char **likely, char **unlikely) {
    const SearchSpace *space = replay->space;
    double total = 0, taken = 0;
    for (size_t i = 0; i < space->count; i++)
        total += pieces[i] == '1' ? space->weights[i] : 0;
    *likely = g_strnfill(space->count, '0');
    for (size_t rank = 0; rank < space->count; rank++) {
        size_t piece = space->ranking[rank];
        if (pieces[piece] != '1')
            continue;
        if (taken > 0 && taken + space->weights[piece] / 2 >= total / 2 * (1 - 1e-9))
            break;
        (*likely)[piece] = '1';
        taken += space->weights[piece];
    }
    *unlikely = without(pieces, *likely);
}

static bool stands_alone(const Replay *replay, const char *part, const char *whole) {
    g_autofree char *closed = closure_of(replay, part);
    return !covers(closed, whole);
}

// Splits so that the likelier part has what it takes along, or else the other would bring it back. Where the likelier
// half takes everything along, a smaller part may not.
static void split_apart(const Replay *replay, const char *pieces, char **likely, char **unlikely) {
    split(replay, pieces, likely, unlikely);
    g_autofree char *part = g_strdup(*likely);
    while (!stands_alone(replay, part, pieces)) {
        if (size_of(part) == 1)
            return;
        g_autofree char *larger = part, *dropped = NULL;
        split(replay, larger, &part, &dropped);
    }
    g_autofree char *closed = closure_of(replay, part);
    g_free(*likely);
    g_free(*unlikely);
    *unlikely = without(pieces, closed);
    *likely = without(pieces, *unlikely);
}

// Of a confirmed set, leaves out all of `part` that the rest can do without. For pieces that help only together.
static const Trial *leave_out(Replay *replay, const Trial *best, const char *part, double share) {
    g_autofree char *rest = without(best->claim.pieces, part), *inside = without(best->claim.pieces, rest);
    if (has_ended(replay) || size_of(inside) == 0 || !stands_alone(replay, rest, best->claim.pieces))
        return best;
    const Trial *trial = size_of(rest) > 0 ? try_pieces(replay, rest, share) : NULL;
    if (trial && is_confirmed(trial) && covers(best->claim.pieces, trial->claim.pieces))
        return trial;
    if (size_of(inside) == 1)
        return best;
    g_autofree char *likely = NULL, *unlikely = NULL;
    split(replay, inside, &likely, &unlikely);
    return leave_out(replay, leave_out(replay, best, unlikely, share), likely, share);
}

static double narrow(Replay *replay, const char *suspects, double share);

// For a set none of whose halves will do. Returns the share of the slowdown that it is shown to undo. A part is
// believed only when it repeats.
static double conclude(Replay *replay, const char *pieces, double share) {
    const Trial *trial = try_pieces(replay, pieces, share);
    if (trial && trial->proof.partial) {
        share = fmin(trial->proof.recovered, SEARCH_MOST * share);
        trial = try_pieces(replay, pieces, share);
    }
    if (!trial || !is_confirmed(trial))
        return 0;
    const Trial *smaller = leave_out(replay, trial, trial->claim.pieces, share);
    if (has_ended(replay))
        return 0;
    // What was left out may have been all that held the halves together.
    if (smaller != trial)
        return narrow(replay, smaller->claim.pieces, share);
    // A part that was too fast to be trusted may be all that is guilty, and the rest a speed-up of the same branch.
    for (const Trial *part = replay->trials; part < replay->trials + replay->count; part++)
        if (part->proof.suspect && part != trial && covers(trial->claim.pieces, part->claim.pieces))
            return add_unfinished(replay, trial);
    return add_finding(replay, trial);
}

static double try_and_narrow(Replay *replay, const char *pieces, double share) {
    const Trial *trial = try_pieces(replay, pieces, share);
    return helped(trial) ? narrow(replay, pieces, is_confirmed(trial) ? share : trial->proof.recovered) : 0;
}

// A half that takes the whole along may do so only by its unlikelier pieces.
static double try_likeliest_apart(Replay *replay, const char *half, const char *whole, double share) {
    if (size_of(half) <= 1)
        return 0;
    g_autofree char *likely = NULL, *unlikely = NULL;
    split(replay, half, &likely, &unlikely);
    return stands_alone(replay, likely, whole) ? try_and_narrow(replay, likely, share)
                                               : try_likeliest_apart(replay, likely, whole, share);
}

// Looks for the smallest sets within the suspects that undo `share` of the slowdown. What they take along is among the
// suspects too, since it may be the guilty part. A set is tried whole only when none of its parts will do.
static double narrow(Replay *replay, const char *suspects, double share) {
    if (has_ended(replay) || size_of(suspects) == 0)
        return 0;
    g_autofree char *closed = closure_of(replay, suspects), *likely = NULL, *unlikely = NULL;
    g_autofree char *pieces = without(closed, replay->guilty);
    if (size_of(pieces) <= 1)
        return conclude(replay, pieces, share);
    split_apart(replay, pieces, &likely, &unlikely);
    bool apart = stands_alone(replay, likely, pieces);
    const Trial *first = apart ? try_pieces(replay, likely, share) : NULL;
    // A half that makes head slower still is bound up with the other.
    if (first && first->proof.outcome == PROOF_REFUTED && first->proof.high < -PROOF_LEAST_SHARE)
        return conclude(replay, pieces, share);
    double found = apart ? try_and_narrow(replay, likely, share) : 0;
    if (found >= SEARCH_MOST * share || has_ended(replay))
        return found;
    // Once the likelier half is measured, the other needs no trial of its own.
    bool measured = first && first->proof.outcome != PROOF_NOT_RUN;
    if (stands_alone(replay, unlikely, pieces))
        found += (measured ? narrow : try_and_narrow)(replay, unlikely, share - found);
    else
        found += try_likeliest_apart(replay, unlikely, pieces, share - found);
    return found > 0 ? found : conclude(replay, pieces, share);
}

// The smallest confirmed trial within a confirmed one.
static const Trial *narrowest_within(const Replay *replay, const Trial *best) {
    for (const Trial *trial = replay->trials; trial < replay->trials + replay->count; trial++)
        if (is_confirmed(trial) && covers(best->claim.pieces, trial->claim.pieces))
            best = trial;
    return best;
}

// For a search that was cut short. What it has confirmed stands, unless it is too much to point at anything.
static void keep_narrowest(Replay *replay, const char *pieces) {
    enum { MOST_PIECES = 4 };
    for (const Trial *trial = replay->trials; trial < replay->trials + replay->count; trial++)
        if (is_confirmed(trial) && covers(pieces, trial->claim.pieces) && size_of(trial->claim.pieces) <= MOST_PIECES) {
            add_unfinished(replay, narrowest_within(replay, trial));
            return;
        }
}

// Whether the guess's core will do for it. One that is too noisy to tell may be only a part, so the whole is still
// tried.
static bool core_suffices(Replay *replay, const Claim *guess) {
    if (!guess->core || has_ended(replay))
        return false;
    const Trial *trial = try_pieces(replay, guess->core, guess->share);
    replay->step.stalled = false;
    return is_confirmed(trial) && trial->proof.recovered >= SEARCH_MOST * guess->share;
}

static double test_guess(Replay *replay, const Claim *guess) {
    const char *pieces = core_suffices(replay, guess) ? guess->core : guess->pieces;
    const Trial *trial = try_pieces(replay, pieces, guess->share);
    if (trial && trial->proof.outcome == PROOF_NOT_RUN && guess->wider) {
        pieces = guess->wider;
        trial = try_pieces(replay, pieces, guess->share);
    }
    double found = helped(trial) ? narrow(replay, pieces, guess->share) : 0;
    if (found > 0 || !is_confirmed(trial))
        return found;
    // The narrowing was cut short, but the guess stands as far as it has come, and the next may be clear enough too.
    replay->step.stalled = false;
    return add_unfinished(replay, narrowest_within(replay, trial));
}

// When two edits are slow only together, undoing either undoes it all: so the rest is tried too.
static void find_accomplice(Replay *replay) {
    g_autofree char *rest = unsettled(replay);
    g_autofree char *closed = size_of(rest) > 0 && !has_ended(replay) ? closure_of(replay, rest) : NULL;
    if (g_strcmp0(rest, closed) == 0 && is_confirmed(try_pieces(replay, rest, 1)))
        narrow(replay, rest, 1);
}

SearchStep search_next(const SearchSpace *space, const Trial *trials, size_t count) {
    g_autofree char *settled = g_strnfill(space->count, '0'), *guilty = g_strdup(settled);
    Replay replay = {space,
                     trials,
                     count,
                     {.findings = g_array_new(FALSE, FALSE, sizeof(size_t)),
                      .unfinished = g_array_new(FALSE, FALSE, sizeof(size_t))},
                     settled,
                     guilty,
                     false};
    double found = 0;
    for (size_t i = 0; i < space->guess_count && found < SEARCH_MOST; i++)
        found += test_guess(&replay, &space->guesses[i]);
    // A confirmed claim on the whole slowdown has undone over half of it.
    if (found < (space->guess_count > 1 ? SEARCH_MOST : 0.6) && !has_ended(&replay)) {
        g_autofree char *rest = unsettled(&replay);
        guint before = replay.step.findings->len;
        replay.blind = true;
        if (narrow(&replay, rest, 1 - found) >= SEARCH_MOST && before == 0 && replay.step.findings->len == 1)
            find_accomplice(&replay);
        if (has_ended(&replay) && replay.step.findings->len == before)
            keep_narrowest(&replay, rest);
    }
    return replay.step;
}

Bisection bisect_next(const Proof *const *outcomes, size_t commits) {
    Bisection state = {.slow = commits};
    for (;;) {
        // The commit nearest the middle that has not been skipped.
        size_t pick = 0;
        double middle = (double)(state.fast + state.slow) / 2;
        for (size_t i = state.fast + 1; i < state.slow; i++) {
            bool skipped =
                outcomes[i] && outcomes[i]->outcome != PROOF_CONFIRMED && outcomes[i]->outcome != PROOF_REFUTED;
            if (!skipped && (!pick || fabs((double)i - middle) < fabs((double)pick - middle)))
                pick = i;
        }
        if (!pick || !outcomes[pick]) {
            state.next = pick;
            return state;
        }
        *(outcomes[pick]->outcome == PROOF_CONFIRMED ? &state.fast : &state.slow) = pick;
    }
}

#include "analysis/proof/search.h"

#include <math.h>

// With this much of a claim found, the rest is not looked for.
static const double MOST = 0.7;

typedef struct {
    const SearchSpace *space;
    const Trial *trials;
    size_t count;
    SearchStep step;
    char *settled; // units that a trial has cleared, or that a finding holds
} Replay;

void search_step_clear(SearchStep *step) {
    g_clear_pointer(&step->units, g_free);
    g_clear_pointer(&step->findings, g_array_unref);
}

static size_t size_of(const char *units) {
    size_t size = 0;
    for (; *units; units++)
        size += *units == '1';
    return size;
}

static bool covers(const char *outer, const char *inner) {
    for (size_t i = 0; inner[i]; i++)
        if (inner[i] == '1' && outer[i] != '1')
            return false;
    return true;
}

static char *closure_of(const Replay *replay, const char *units) {
    char *closed = g_strdup(units);
    if (replay->space->close)
        replay->space->close(closed, replay->space->data);
    return closed;
}

static void settle(Replay *replay, const char *units) {
    for (size_t i = 0; units[i]; i++)
        if (units[i] == '1')
            replay->settled[i] = '1';
}

static char *unsettled(const Replay *replay) {
    char *units = g_strdup(replay->settled);
    for (char *unit = units; *unit; unit++)
        *unit = *unit == '1' ? '0' : '1';
    return units;
}

static bool has_ended(const Replay *replay) {
    return replay->step.units || replay->step.stalled;
}

// A confirmed trial answers for any share; another only for claims no smaller than its own.
static const Trial *find_trial(const Replay *replay, const char *units, double share) {
    const Trial *found = NULL;
    for (const Trial *trial = replay->trials; trial < replay->trials + replay->count; trial++) {
        if (!g_str_equal(trial->claim.units, units))
            continue;
        if (trial->proof.outcome == PROOF_CONFIRMED)
            return trial;
        if (!found && (!trial->proof.partial || trial->claim.share <= share + 0.01))
            found = trial;
    }
    return found;
}

// The trial of these units. If there is none yet it becomes the next step, and the replay unwinds.
static const Trial *try_units(Replay *replay, const char *units, double share) {
    if (has_ended(replay))
        return NULL;
    share = CLAMP(share, PROOF_LEAST_SHARE, 1);
    g_autofree char *closed = closure_of(replay, units);
    const Trial *trial = find_trial(replay, closed, share);
    if (!trial) {
        replay->step.units = g_steal_pointer(&closed);
        replay->step.share = share;
    } else if (trial->proof.outcome == PROOF_INCONCLUSIVE && !trial->proof.partial && !trial->proof.suspect) {
        replay->step.stalled = true;
    } else if (trial->proof.outcome == PROOF_REFUTED && !trial->proof.partial) {
        settle(replay, units);
    }
    return trial;
}

static bool helped(const Trial *trial) {
    return trial && (trial->proof.outcome == PROOF_CONFIRMED || trial->proof.partial);
}

// Returns the share of the slowdown that the units are shown to undo. A part is believed only when it repeats.
static double conclude(Replay *replay, const char *units, double share) {
    const Trial *trial = try_units(replay, units, share);
    if (trial && trial->proof.partial)
        trial = try_units(replay, units, fmin(trial->proof.recovered, MOST * share));
    if (!trial || trial->proof.outcome != PROOF_CONFIRMED)
        return 0;
    size_t index = trial - replay->trials;
    for (guint i = 0; i < replay->step.findings->len; i++)
        if (g_array_index(replay->step.findings, size_t, i) == index)
            return 0;
    g_array_append_val(replay->step.findings, index);
    settle(replay, trial->claim.units);
    return trial->proof.recovered;
}

static void split(const Replay *replay, const char *units, char *likely, char *unlikely) {
    size_t wanted = size_of(units) / 2;
    for (size_t rank = 0; rank < replay->space->count; rank++) {
        size_t unit = replay->space->ranking[rank];
        if (units[unit] == '1' && wanted > 0) {
            likely[unit] = '1';
            wanted--;
        } else if (units[unit] == '1') {
            unlikely[unit] = '1';
        }
    }
}

static bool stands_alone(const Replay *replay, const char *part, const char *whole) {
    g_autofree char *closed = closure_of(replay, part);
    return !covers(closed, whole);
}

// Looks for the smallest sets within `units` that undo `share` of the slowdown. When the likelier half is cleared, the
// other is split without a trial of its own; a set is tried whole only when none of its parts will do.
// What the units take along is among the suspects too, since it may be the guilty part.
static double narrow(Replay *replay, const char *suspects, double share) {
    g_autofree char *units = closure_of(replay, suspects);
    double found = 0;
    if (size_of(units) > 1) {
        g_autofree char *likely = g_strnfill(replay->space->count, '0'), *unlikely = g_strdup(likely);
        split(replay, units, likely, unlikely);
        const Trial *trial = stands_alone(replay, likely, units) ? try_units(replay, likely, share) : NULL;
        if (trial && helped(trial))
            found = narrow(replay, likely, trial->proof.partial ? trial->proof.recovered : share);
        if (found < MOST * share && stands_alone(replay, unlikely, units) && !has_ended(replay))
            found += narrow(replay, unlikely, share - found);
    }
    return found > 0 || size_of(units) == 0 ? found : conclude(replay, units, share);
}

static double test_guesses(Replay *replay) {
    double found = 0;
    for (size_t i = 0; i < replay->space->guess_count; i++) {
        const Claim *guess = &replay->space->guesses[i];
        if (helped(try_units(replay, guess->units, guess->share)))
            found += narrow(replay, guess->units, guess->share);
    }
    return found;
}

// When two edits are slow only together, restoring either undoes it all: so the rest is tried too.
static void find_accomplice(Replay *replay) {
    g_autofree char *rest = unsettled(replay), *closed = closure_of(replay, rest);
    if (size_of(rest) > 0 && g_str_equal(rest, closed)) {
        const Trial *trial = try_units(replay, rest, 1);
        if (trial && trial->proof.outcome == PROOF_CONFIRMED)
            narrow(replay, rest, 1);
    }
}

SearchStep search_next(const SearchSpace *space, const Trial *trials, size_t count) {
    g_autofree char *settled = g_strnfill(space->count, '0');
    Replay replay = {space, trials, count, {.findings = g_array_new(FALSE, FALSE, sizeof(size_t))}, settled};
    double found = test_guesses(&replay);
    // A confirmed claim on the whole slowdown has undone over half of it, and what is left is mostly noise.
    if (found < (space->guess_count > 1 ? MOST : 0.6) && !has_ended(&replay)) {
        g_autofree char *rest = unsettled(&replay);
        guint before = replay.step.findings->len;
        if (narrow(&replay, rest, 1 - found) >= MOST && before == 0 && replay.step.findings->len == 1)
            find_accomplice(&replay);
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

#include "orchestrator/run/steady.h"

#include "analysis/text/quantity.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/store/course.h"

#include <math.h>

// Some benchmarks never stop getting faster.
enum { MOST_DOUBLINGS = 4, LONGEST_WARMUP_SECONDS = 300 };

// A single shot, and a benchmark with no warm-up, are meant to be measured cold. A scenario has no iterations to go by.
static bool may_double(const BenchmarkState *state, double warmup, double seconds_left) {
    const Config *config = state->store->config;
    double fork = state_fork_seconds(state, false) + warmup;
    double longest = fmax(state_fork_seconds(state, true) + warmup, fork);
    return !config->triage.fixed_warmup && state->row->benchmark->mode != JMH_MODE_SINGLE_SHOT &&
           !benchmark_is_scenario(state->row->benchmark) && warmup > 0 && state->course.doublings < MOST_DOUBLINGS &&
           2 * warmup <= LONGEST_WARMUP_SECONDS && 2 * TRIAGE_MIN_PAIRS * fork <= seconds_left &&
           (config->limits.fork <= 0 || 1.5 * longest < config->limits.fork);
}

static bool warm_up_longer(BenchmarkState *state, double seconds_left, GError **err) {
    ForkPhase phase = state_warmup(state);
    double warmup = phase.count * phase.seconds;
    if (series_pairs(state->triage) > WARMUP_MOST_PAIRS || !may_double(state, warmup, seconds_left))
        return true;
    Warmings forks = store_warmings(state->triage, state->course.doublings);
    if (!warmup_is_short(&forks))
        return true;
    g_autofree char *length = duration_format(2 * warmup);
    progress_say("%s: still getting faster after its warm-up; starting again with %s of it", state->label, length);
    state->last_seconds[false] += warmup;
    return store_double_warmup(state->store, state->row->folder, state->triage, warmup, err);
}

// Scores have no say in this. Where the host is seldom quiet a repeat would fare no better, so each must be earned by a
// quiet pair.
static bool repeat_disturbed(BenchmarkState *state, double seconds_left, GError **err) {
    size_t pairs = series_pairs(state->triage), quiet = pairs - series_disturbed_pairs(state->triage);
    size_t repeated = state->course.repeated;
    double each = series_pair_seconds(state->triage);
    for (size_t i = pairs; pairs >= TRIAGE_MIN_PAIRS && quiet > 0 && i-- > 0;) {
        if (!series_pair_reading(state->triage, i).disturbed || repeated > quiet || each > seconds_left)
            continue;
        progress_say("%s: the host was busy during pair %zu, which is taken again", state->label, i + 1);
        if (!store_repeat_pair(state->store, state->row->folder, state->triage, i, err))
            return false;
        repeated++;
        seconds_left -= each;
    }
    return true;
}

bool steady_review(BenchmarkState *state, double seconds_left, GError **err) {
    if (state->course.rule.single_fork || state->course.rule.per_row)
        return true;
    bool done = warm_up_longer(state, seconds_left, err) && repeat_disturbed(state, seconds_left, err);
    state->course = store_course(state->store, state->row->folder);
    return done;
}

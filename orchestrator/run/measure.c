#include "orchestrator/run/measure.h"

#include "analysis/stats/proof.h"
#include "analysis/text/quantity.h"
#include "orchestrator/run/choose.h"
#include "orchestrator/run/coverage.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/prove.h"
#include "orchestrator/run/timing.h"
#include "remote/error.h"

#include <math.h>

void measurement_clear(Measurement *measurement) {
    g_clear_pointer(&measurement->states, g_ptr_array_unref);
    g_clear_error(&measurement->failure);
}

static void skip_identical(Control *control, GPtrArray *chosen) {
    control_remark(control, REMARK_WARNING,
                   "The two builds are identical, and no other tracked file differs, so nothing was measured. "
                   "--always-measure measures them all the same.");
    for (guint i = 0; i < chosen->len; i++) {
        Row *row = chosen->pdata[i];
        if (row->folder)
            row->reason = g_strdup("The builds are identical, so a difference can only be noise.");
        g_clear_pointer(&row->folder, g_free);
    }
}

static bool give_up_on(Measurement *measurement, BenchmarkState *state, const GError *problem, GError **err) {
    state->failed = true;
    progress_say("giving up on %s", state->label);
    if (!measurement->failure)
        measurement->failure = g_error_copy(problem);
    return store_set_failure(state->store, state->row->folder, problem->message, err);
}

// Options that the JVM refuses may be one benchmark's own, so they end the run only if no other is left.
static bool describe_jvms(Measurement *measurement, GError **err) {
    const GPtrArray *states = measurement->states;
    guint refused = 0;
    for (guint i = 0; i < states->len; i++) {
        g_autoptr(GError) problem = NULL;
        if (state_describe_jvms(states->pdata[i], &problem))
            continue;
        if (!g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_JVM) || ++refused == states->len) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (!give_up_on(measurement, states->pdata[i], problem, err))
            return false;
    }
    return true;
}

bool measure_choose(Measurement *measurement, Testbed *testbed, RunStore *store, GError **err) {
    const Request *request = testbed->request;
    const GPtrArray *cases = testbed->builds[ARM_HEAD].cases;
    g_autoptr(GPtrArray) chosen =
        choose_benchmarks(request, testbed->control, testbed->builds[ARM_BASE].cases, cases, err);
    if (!chosen)
        return false;
    choose_shard(request, chosen, cases);
    coverage_advise(testbed->control, request->config, cases);
    if (store->code && code_identical(store->code) && !request->options->always_measure)
        skip_identical(testbed->control, chosen);
    if (!store_set_chosen(store, chosen, err))
        return false;
    measurement->states = g_ptr_array_new_with_free_func((GDestroyNotify)state_free);
    for (guint i = 0; i < chosen->len; i++) {
        const Row *row = chosen->pdata[i];
        BenchmarkState *state = row->folder ? state_open(testbed, store, row, err) : NULL;
        if (state)
            g_ptr_array_add(measurement->states, state);
        else if (row->folder)
            return false;
    }
    return describe_jvms(measurement, err);
}

// If every open question is settled at its next look.
static double least_seconds_left(const GPtrArray *states) {
    double seconds = 0;
    for (guint i = 0; i < states->len; i++) {
        const BenchmarkState *state = states->pdata[i];
        const Request *request = state->testbed->request;
        Standing standing = state_standing(state);
        int triaged = (int)(standing.triage_forks[0] + standing.triage_forks[1]);
        int profiled = (int)(standing.profile_forks[0] + standing.profile_forks[1]);
        bool explains = standing.triage.final && schedule_explains(&standing);
        int scoring =
            standing.triage.final ? 0 : MAX(timing_least_forks(request->config).scoring - triaged, 2 - triaged % 2);
        if (explains && request_proves(request) && !state->proved && standing.triage.verdict == VERDICT_REGRESSION)
            scoring += 3 * PROOF_MIN_ROUNDS;
        int profiles = MAX(2 * (explains ? request->config->profile.forks : 1) - profiled, 0);
        if (!state->failed)
            seconds += scoring * state_fork_seconds(state, false) + profiles * state_fork_seconds(state, true);
    }
    return seconds;
}

static char *describe_estimate(Triage triage) {
    if (isnan(triage.slowdown))
        return g_strdup("no estimate yet");
    if (isnan(triage.low))
        return g_strdup_printf("%+.1f%%", 100 * triage.slowdown);
    return g_strdup_printf("%+.1f%% (%+.1f%% to %+.1f%%)", 100 * triage.slowdown, 100 * triage.low, 100 * triage.high);
}

static bool take_fork(BenchmarkState *state, Arm side, Event event, double seconds_left, GError **err) {
    Series *series = event == EVENT_NONE ? &state->triage[side] : &state->profiles[event][side];
    g_autofree char *estimate = describe_estimate(state_standing(state).triage);
    g_autofree char *left = duration_format(ceil(seconds_left));
    progress_status("%s%s %s, %s fork %zu: %s; at least %s left", series->kind, event == EVENT_NONE ? "" : " profile",
                    state->label, arm_name(side), series_count(series) + 1, estimate, left);
    SampleSpec spec = state_plain_spec(state, side, event);
    if (state_fork(state, &spec, series, err))
        return true;
    if (!strstr((*err)->message, state->label))
        g_prefix_error(err, "%s on %s: ", state->label, arm_name(side));
    return false;
}

static bool triage(BenchmarkState *state, Arm side, double seconds_left, GError **err) {
    if (!take_fork(state, side, EVENT_NONE, seconds_left, err))
        return false;
    Triage now = state_standing(state).triage;
    g_autofree char *estimate = describe_estimate(now);
    if (now.final)
        progress_say("%s: %s, %s after %zu pairs", state->label, verdict_name(now.verdict), estimate, now.pairs);
    return true;
}

static bool is_always_taken(const Config *config, Event event) {
    return g_ptr_array_find_with_equal_func(config->profile.events, event_name(event), g_str_equal, NULL);
}

// An event whose profiles are begun or always wanted, and not complete.
static Event unfinished_event(const BenchmarkState *state) {
    for (Event event = 0; event < EVENT_NONE; event++) {
        size_t base = series_count(&state->profiles[event][ARM_BASE]);
        size_t head = series_count(&state->profiles[event][ARM_HEAD]);
        bool due = base + head > 0 || is_always_taken(state->store->config, event);
        if (due && !state->abandoned[event] &&
            (base != head || base < (size_t)timing_profile_forks(state->store->config, event)))
            return event;
    }
    return EVENT_NONE;
}

static bool wanted_event(const BenchmarkState *state, Event *event, GError **err) {
    g_autoptr(Analysis) analysis = store_analyse(state->store, state->row->folder, err);
    if (!analysis)
        return false;
    *event = analysis->benchmarks->len ? ((Analysed *)analysis->benchmarks->pdata[0])->diagnosis->wanted : EVENT_NONE;
    if (*event != EVENT_NONE && (state->abandoned[*event] || series_count(&state->profiles[*event][ARM_BASE]) >=
                                                                 (*event == EVENT_CPU ? DIAGNOSIS_MOST_FORKS : 1)))
        *event = EVENT_NONE;
    return true;
}

static bool deepen(BenchmarkState *state, double seconds_left, GError **err) {
    Event event = unfinished_event(state);
    if (event == EVENT_NONE && !wanted_event(state, &event, err))
        return false;
    if (event == EVENT_NONE) {
        state->diagnosed = true;
        return store_set_diagnosed(state->store, state->row->folder, err);
    }
    size_t forks[] = {series_count(&state->profiles[event][ARM_BASE]), series_count(&state->profiles[event][ARM_HEAD])};
    g_autoptr(GError) problem = NULL;
    if (take_fork(state, schedule_arm(forks, 2), event, seconds_left, &problem))
        return true;
    if (!error_is_the_benchmarks(problem)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return false;
    }
    state->abandoned[event] = true; // the diagnosis can do without
    control_remark(state->testbed->control, REMARK_NOTE, "A %s profile could not be taken: %s", event_name(event),
                   problem->message);
    return true;
}

static bool do_job(const GPtrArray *states, ScheduledJob job, GError **err) {
    BenchmarkState *state = states->pdata[job.benchmark];
    double left = least_seconds_left(states);
    switch (job.kind) {
    case JOB_TRIAGE:
        return triage(state, job.arm, left, err);
    case JOB_PROFILE:
        return take_fork(state, job.arm, EVENT_CPU, left, err);
    case JOB_DIAGNOSE:
        return deepen(state, left, err);
    default:
        return prove_all(state, err);
    }
}

static ScheduledJob next_job(const ScheduleRule *rule, const GPtrArray *states) {
    g_autofree Standing *standings = g_new(Standing, states->len);
    for (guint i = 0; i < states->len; i++)
        standings[i] = state_standing(states->pdata[i]);
    return schedule_next(rule, standings, states->len);
}

bool measure_all(Measurement *measurement, const Testbed *testbed, const RunStore *store, GError **err) {
    const GPtrArray *states = measurement->states;
    ScheduleRule rule = {store->config->profile.forks, store->code && code_methods(store->code)->len > 0,
                         request_proves(testbed->request)};
    for (ScheduledJob job; (job = next_job(&rule, states)).kind != JOB_NONE;) {
        g_autoptr(GError) problem = NULL;
        if (do_job(states, job, &problem))
            continue;
        if (!control_has_time(testbed->control, 0, err)) // a signal also ends the fork, which is then not to blame
            return false;
        if (!error_is_the_benchmarks(problem)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (!give_up_on(measurement, states->pdata[job.benchmark], problem, err))
            return false;
    }
    if (measurement->failure)
        g_propagate_error(err, g_error_copy(measurement->failure));
    return !measurement->failure;
}

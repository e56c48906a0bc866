#include "orchestrator/run/measure.h"

#include "analysis/stats/proof.h"
#include "analysis/text/quantity.h"
#include "orchestrator/run/affected.h"
#include "orchestrator/run/choose.h"
#include "orchestrator/run/coverage.h"
#include "orchestrator/run/derived.h"
#include "orchestrator/run/harness.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/prove.h"
#include "orchestrator/run/steady.h"
#include "orchestrator/run/timing.h"
#include "orchestrator/store/course.h"
#include "remote/error.h"

#include <math.h>

void measurement_clear(Measurement *measurement) {
    g_clear_pointer(&measurement->states, g_ptr_array_unref);
    g_clear_error(&measurement->failure);
}

static void skip_identical(Control *control, GPtrArray *chosen, bool lent) {
    control_remark(control, REMARK_WARNING,
                   "The two builds are identical, and no other tracked file differs, so nothing was measured. "
                   "--always-measure measures them all the same.");
    for (guint i = 0; i < chosen->len; i++) {
        Row *row = chosen->pdata[i];
        if (row->folder)
            row->reason = g_strdup(lent ? "The builds are identical but for the benchmarks, so a difference can only "
                                          "come from their own edits, or be noise."
                                        : "The builds are identical, so a difference can only be noise.");
        g_clear_pointer(&row->folder, g_free);
    }
}

static bool give_up_on(Measurement *measurement, BenchmarkState *state, const GError *problem, GError **err) {
    state->failed = true;
    progress_say("giving up on %s", state->label);
    // Head's benchmark may ask for what only head can do, as with a new parameter.
    if (state->base_failed && *state->testbed->builds[ARM_BASE].tree->lent)
        control_remark(state->testbed->control, REMARK_WARNING,
                       "%s was not measured, since base cannot run head's version of the benchmarks.", state->label);
    else if (!measurement->failure)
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

// Without their rows, the run would pass for an all-clear of them too. A flagged one has its row already.
static void add_unbuilt(const Testbed *testbed, GPtrArray *chosen) {
    const Wanted *wanted = testbed->wanted;
    const GPtrArray *cases = declared_cases(wanted->declared);
    for (guint i = 0; !testbed->request->rows && *wanted->recipe->left_out && i < cases->len; i++) {
        const Benchmark *benchmark = ((const BenchCase *)cases->pdata[i])->benchmark;
        if (!choose_is_selected(testbed->request, benchmark->name) || wanted_is_built(wanted, benchmark->name))
            continue;
        Row *row = row_new(benchmark, NULL, NAN);
        row->reason = g_strdup("It belongs to another build. `--bench` measures it in a run of its own.");
        g_ptr_array_add(chosen, row);
    }
}

bool measure_choose(Measurement *measurement, Testbed *testbed, RunStore *store, GError **err) {
    const Request *request = testbed->request;
    const GPtrArray *cases = testbed->builds[ARM_HEAD].cases;
    g_autoptr(GPtrArray) chosen =
        choose_benchmarks(request, testbed->control, testbed->builds[ARM_BASE].cases, cases, err);
    if (!chosen)
        return false;
    add_unbuilt(testbed, chosen);
    guint measurable = 0;
    for (guint i = 0; i < chosen->len; i++)
        measurable += ((const Row *)chosen->pdata[i])->folder != NULL;
    choose_shard(request, chosen, cases);
    bool unbuilt = testbed->wanted->is_partial || *testbed->wanted->recipe->left_out;
    if (!request->options->scenario)
        coverage_advise(testbed->control, request->config, unbuilt ? declared_cases(testbed->wanted->declared) : cases);
    if (store->code && code_identical(store->code) && !request->options->always_measure)
        skip_identical(testbed->control, chosen, *testbed->builds[ARM_BASE].tree->lent);
    if (request->options->affected && !affected_narrow(testbed, store, chosen, err))
        return false;
    for (guint i = 0; i < chosen->len && !request->options->shards; i++) // a shard cannot know what the others skip
        measurable -= row_is_unaffected(chosen->pdata[i]);
    if (!store_begin_triage(store, measurable, err) || !store_set_chosen(store, chosen, err))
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
        int profiles =
            standing.verdict_only ? 0 : MAX(2 * (explains ? request->config->profile.forks : 1) - profiled, 0);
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

static bool take_fork(BenchmarkState *state, Series *sides, Arm side, Event event, double seconds_left, GError **err) {
    Series *series = &sides[side];
    g_autofree char *estimate = describe_estimate(state_standing(state).triage);
    g_autofree char *left = duration_format(ceil(seconds_left));
    progress_status("%s%s %s, %s fork %zu: %s; at least %s left", sides == state->recheck ? "recheck" : series->kind,
                    event == EVENT_NONE ? "" : " profile", state->label, arm_name(side), series_count(series) + 1,
                    estimate, left);
    SampleSpec spec = state_plain_spec(state, side, event);
    if (state->row->kind == ROW_BENCHMARK ? state_fork(state, &spec, series, err) : derived_sample(state, side, err))
        return true;
    state->base_failed = side == ARM_BASE && series_count(&state->triage[ARM_BASE]) == 0 &&
                         g_error_matches(*err, REMOTE_ERROR, REMOTE_ERROR_FORK);
    if (!strstr((*err)->message, state->label) && !benchmark_is_scenario(state->row->benchmark))
        g_prefix_error(err, "%s on %s: ", state->label, arm_name(side));
    return false;
}

static void tell_verdict(const BenchmarkState *state) {
    Triage now = state_standing(state).triage;
    g_autofree char *estimate = describe_estimate(now);
    if (now.final && !now.in_doubt)
        progress_say("%s: %s%s, %s after %zu pairs", state->label, now.withdrawn ? "withdrawn: " : "",
                     verdict_name(now.verdict), estimate, now.pairs);
}

static bool close_triage(BenchmarkState *state, double budget, GError **err) {
    if (!store_close_triage(state->store, state->row->folder, series_pairs(state->triage), budget, err))
        return false;
    state->course = store_course(state->store, state->row->folder);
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
    if (take_fork(state, state->profiles[event], schedule_arm(forks, 2), event, seconds_left, &problem))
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

// The next job, and how the budget for triage stands.
typedef struct {
    ScheduledJob job;
    double budget;
    double room; // what is left of the most that the budget can grow to, when forks get longer
} Turn;

static bool take_verdict_job(BenchmarkState *state, Turn turn, double left, GError **err) {
    const Series *sides = state->triage;
    if (turn.job.kind == JOB_CLOSE)
        return close_triage(state, turn.budget, err);
    if (turn.job.kind == JOB_RECHECK)
        return take_fork(state, state->recheck, turn.job.arm, EVENT_NONE, left, err);
    return take_fork(state, state->triage, turn.job.arm, EVENT_NONE, left, err) &&
           (series_count(&sides[ARM_BASE]) != series_count(&sides[ARM_HEAD]) || steady_review(state, turn.room, err));
}

static bool do_job(const GPtrArray *states, Turn turn, GError **err) {
    BenchmarkState *state = states->pdata[turn.job.benchmark];
    double left = least_seconds_left(states);
    switch (turn.job.kind) {
    case JOB_PROFILE:
        return take_fork(state, state->profiles[EVENT_CPU], turn.job.arm, EVENT_CPU, left, err);
    case JOB_DIAGNOSE:
        return deepen(state, left, err);
    case JOB_PROVE:
        return prove_all(state, err);
    default:
        if (!take_verdict_job(state, turn, left, err))
            return false;
        tell_verdict(state);
        return true;
    }
}

static Standing *standings_of(const GPtrArray *states) {
    Standing *standings = g_new(Standing, states->len);
    for (guint i = 0; i < states->len; i++)
        standings[i] = state_standing(states->pdata[i]);
    return standings;
}

static Turn next_turn(const ScheduleRule *rule, const GPtrArray *states) {
    g_autofree Standing *standings = standings_of(states);
    return (Turn){schedule_next(rule, standings, states->len), schedule_budget(rule, standings, states->len),
                  (rule->budget > 0 ? rule->budget : rule->most_seconds) - schedule_spent(standings, states->len)};
}

// By default a third of the time that is left stays for profiles and proofs.
static ScheduleRule rule_for(const GPtrArray *states, const Testbed *testbed, const RunStore *store) {
    g_autofree Standing *standings = standings_of(states);
    bool per_row = ((const BenchmarkState *)states->pdata[0])->course.rule.per_row;
    return (ScheduleRule){
        .profile_forks = store->config->profile.forks,
        .code_changed = store->code && code_methods(store->code)->len > 0,
        .prove = request_proves(testbed->request),
        .threshold = store->config->triage.rule.threshold,
        .budget = per_row ? INFINITY : request_triage_time(testbed->request),
        .most_seconds = schedule_spent(standings, states->len) + 2 * control_seconds_left(testbed->control) / 3,
    };
}

static bool measure_some(Measurement *measurement, const GPtrArray *states, ScheduleRule rule, const Control *control,
                         GError **err) {
    for (Turn turn; (turn = next_turn(&rule, states)).job.kind != JOB_NONE;) {
        g_autoptr(GError) problem = NULL;
        if (do_job(states, turn, &problem))
            continue;
        if (!control_has_time(control, 0, err)) // a signal also ends the fork, which is then not to blame
            return false;
        if (!error_is_the_benchmarks(problem)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (!give_up_on(measurement, states->pdata[turn.job.benchmark], problem, err))
            return false;
    }
    return true;
}

// One load can take as long as a benchmark's whole triage, so load times come last, with a budget of their own.
bool measure_all(Measurement *measurement, const Testbed *testbed, const RunStore *store, GError **err) {
    for (int loads = 0; loads < 2; loads++) {
        g_autoptr(GPtrArray) states = g_ptr_array_new();
        for (guint i = 0; i < measurement->states->len; i++)
            if ((((BenchmarkState *)measurement->states->pdata[i])->row->kind == ROW_LOAD_TIME) == loads)
                g_ptr_array_add(states, measurement->states->pdata[i]);
        if (states->len > 0 &&
            !measure_some(measurement, states, rule_for(states, testbed, store), testbed->control, err))
            return false;
    }
    for (guint i = 0; i < measurement->states->len; i++) {
        BenchmarkState *state = measurement->states->pdata[i];
        if (!state->failed && harness_of(state)->survey && !harness_of(state)->survey(state, err))
            return false;
    }
    if (measurement->failure)
        g_propagate_error(err, g_error_copy(measurement->failure));
    return !measurement->failure;
}

#include "orchestrator/run/benchmark_state.h"

#include "analysis/error.h"
#include "cloud/clock.h"
#include "orchestrator/files.h"
#include "orchestrator/run/harness.h"
#include "orchestrator/run/timing.h"
#include "orchestrator/store/course.h"
#include "orchestrator/store/experiments.h"
#include "orchestrator/store/series.h"
#include "remote/error.h"

#include <math.h>

static const double JVM_START_SECONDS = 0.5;

bool state_tidy(const BenchmarkState *state, Series *series, size_t count, bool finished, bool *foreign, GError **err) {
    bool mixed = false;
    for (size_t i = 0; i < count; i++)
        mixed |= !finished && series_is_foreign(&series[i], workspace_facts(state->testbed->workspace)->identity);
    for (size_t i = 0; i < count; i++)
        if (!store_set_aside(state->store, &series[i], mixed ? 0 : series_count(&series[i]), err))
            return false;
    if (foreign)
        *foreign |= mixed;
    return true;
}

static bool tidy_earlier_forks(BenchmarkState *state, GError **err) {
    Standing standing = state_standing(state);
    bool looked = !schedule_explains(&standing) && standing.profile_forks[ARM_BASE] && standing.profile_forks[ARM_HEAD];
    bool foreign = false;
    if (!state_tidy(state, state->triage, 2, standing.triage.final, &foreign, err) ||
        !state_tidy(state, state->recheck, 2, !standing.triage.in_doubt, &foreign, err) ||
        !state_tidy(state, (Series *)state->profiles, (size_t)2 * EVENT_NONE, state->diagnosed || looked, &foreign,
                    err))
        return false;
    if (foreign)
        control_remark(state->testbed->control, REMARK_NOTE,
                       "Unfinished forks of %s from an earlier host were set aside, and measured again.", state->label);
    return true;
}

BenchmarkState *state_open(Testbed *testbed, RunStore *store, const Row *row, GError **err) {
    BenchmarkState *state = g_new(BenchmarkState, 1);
    *state = (BenchmarkState){testbed,
                              store,
                              row,
                              benchmark_label(row->benchmark),
                              .course = store_course(store, row->folder),
                              .diagnosed = store_is_diagnosed(store, row->folder)};
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        state->cases[side] = benchlist_find(testbed->builds[side].cases, row->parts[PART_MULTI] ?: row->benchmark);
        state->triage[side] = store_series(store, row->folder, side, "triage");
        state->recheck[side] = store_recheck_series(store, row->folder, side);
        for (Event event = 0; event < EVENT_NONE; event++)
            state->profiles[event][side] = store_series(store, row->folder, side, event_name(event));
    }
    if (tidy_earlier_forks(state, err))
        return state;
    state_free(state);
    return NULL;
}

void state_free(BenchmarkState *state) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        series_clear(&state->triage[side]);
        series_clear(&state->recheck[side]);
        for (Event event = 0; event < EVENT_NONE; event++)
            series_clear(&state->profiles[event][side]);
    }
    g_free(state->label);
    g_free(state);
}

bool state_describe_jvms(const BenchmarkState *state, GError **err) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD && state->row->kind == ROW_BENCHMARK; side++) {
        if (store_has_jvm(state->store, state->row->folder, side))
            continue;
        g_autoptr(json_t) jvm = workspace_describe_jvm(state->testbed->workspace, state->cases[side], err);
        if (!jvm || !store_set_jvm(state->store, state->row->folder, side, jvm, err)) {
            g_prefix_error(err, "%s on %s: ", state->label, arm_name(side));
            return false;
        }
    }
    return true;
}

Standing state_standing(const BenchmarkState *state) {
    const Series *cpu = state->profiles[EVENT_CPU];
    CourseForks forks = {state->triage, cpu, state->recheck, store_experiments(state->store, state->row->folder)};
    return (Standing){
        .triage = course_verdict(&state->course, &forks),
        .triage_forks = {series_count(&state->triage[ARM_BASE]), series_count(&state->triage[ARM_HEAD])},
        .profile_forks = {series_count(&cpu[ARM_BASE]), series_count(&cpu[ARM_HEAD])},
        .recheck_forks = {series_count(&state->recheck[ARM_BASE]), series_count(&state->recheck[ARM_HEAD])},
        .seconds = series_seconds(state->triage) + state->course.lost_seconds,
        .pair_seconds = series_pair_seconds(state->triage),
        .flagged = state->row->flagged_slowdown,
        .improved_elsewhere = state->row->improved_elsewhere,
        .verdict_only = state->row->kind != ROW_BENCHMARK,
        .failed = state->failed,
        .diagnosed = state->diagnosed,
        .proved = state->proved,
    };
}

double state_fork_seconds(const BenchmarkState *state, bool profiled) {
    if (state->last_seconds[profiled] > 0 || state->row->kind == ROW_LOAD_TIME)
        return state->last_seconds[profiled];
    ForkPhase warmup = state_warmup(state);
    double added = warmup.count * warmup.seconds * (1 - ldexp(1, -state->course.doublings));
    return JVM_START_SECONDS + added +
           timing_of(state->store->config, state->row->benchmark->name, state->cases[ARM_HEAD], !profiled).seconds;
}

ForkPhase state_warmup(const BenchmarkState *state) {
    if (state->row->kind == ROW_LOAD_TIME)
        return (ForkPhase){0};
    Iterations tier = config_timing_of(state->store->config, state->row->benchmark->name).warmup;
    JmhPhase annotated = state->cases[ARM_HEAD]->warmup;
    ForkPhase own =
        tier.seconds > 0 ? (ForkPhase){tier.count, tier.seconds} : (ForkPhase){annotated.iterations, annotated.seconds};
    return (ForkPhase){own.count << state->course.doublings, own.seconds};
}

// Head's timing holds for every arm: a fork that runs for longer than its rival is no fair sample.
static ForkPhase like_head(ForkPhase chosen, JmhPhase own, JmhPhase head) {
    if (chosen.seconds > 0 || (own.iterations == head.iterations && own.seconds == head.seconds))
        return chosen;
    return (ForkPhase){head.iterations, head.seconds > 0 ? head.seconds : 1}; // a single shot ignores its time
}

SampleSpec state_plain_spec(const BenchmarkState *state, Arm side, Event event) {
    return (SampleSpec){&state->testbed->builds[side], state->cases[side], .event = event,
                        .scoring = event == EVENT_NONE};
}

bool state_fork(BenchmarkState *state, const SampleSpec *spec, Series *series, GError **err) {
    const Config *config = state->store->config;
    const Suite *suite = config_suite_of(config, state->row->benchmark->name);
    const BenchCase *head = state->cases[ARM_HEAD];
    ForkTiming timing = timing_of(config, state->row->benchmark->name, head, spec->scoring);
    g_autofree char *folder = series_fork(series, series_count(series));
    ForkSpec fork = {
        .tree = spec->build->tree,
        .class_path = spec->class_path,
        .bench = spec->bench,
        .benchmark = state->row->benchmark,
        .warmup =
            state->course.doublings ? state_warmup(state) : like_head(timing.warmup, spec->bench->warmup, head->warmup),
        .measurement = like_head(timing.measurement, spec->bench->measurement, head->measurement),
        .threads = suite ? suite->threads : 0,
        .jvm_args = spec->jvm_args,
        .event = event_name(spec->event),
        .interval = (gint64)(config->profile.interval * 1e9),
        .gc = spec->event == EVENT_CPU,
        .gauged =
            state->row->kind == ROW_BENCHMARK && !config->triage.ignore_host_speed && !config->triage.rule.single_fork,
        .heap_dump = config->java.heap_dump,
        .deadline = config->limits.fork,
        .folder = folder,
    };
    double began = clock_now();
    if (!control_has_time(state->testbed->control, state_fork_seconds(state, !spec->scoring), err) ||
        !folder_make(series->folder, err) || !harness_of(state)->fork(state, &fork, err) || !series_extend(series, err))
        return false;
    state->last_seconds[!spec->scoring] = clock_now() - began;
    return true;
}

bool error_is_the_benchmarks(const GError *error) {
    static const RemoteError LOCAL[] = {REMOTE_ERROR_FORK,    REMOTE_ERROR_HUNG, REMOTE_ERROR_PROFILER,
                                        REMOTE_ERROR_BUILD,   REMOTE_ERROR_JAR,  REMOTE_ERROR_UNSAFE,
                                        REMOTE_ERROR_SCENARIO};
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++)
        if (g_error_matches(error, REMOTE_ERROR, (int)LOCAL[i]))
            return true;
    return error->domain == ANALYSIS_ERROR;
}

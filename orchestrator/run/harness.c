#include "orchestrator/run/harness.h"

#include "orchestrator/files.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/store/samples.h"
#include "remote/scenario/scenario.h"

static bool fork_jmh(const BenchmarkState *state, const ForkSpec *fork, GError **err) {
    return workspace_fork(state->testbed->workspace, fork, err);
}

static SampleOrder order_for(const BenchmarkState *state, const ForkSpec *fork) {
    return (SampleOrder){config_scenario_named(state->store->config, state->row->benchmark->name, NULL),
                         state->testbed->builds[ARM_HEAD].tree, .fork = fork};
}

static bool sample_scenario(const BenchmarkState *state, const ForkSpec *fork, GError **err) {
    SampleOrder order = order_for(state, fork);
    return scenario_sample(state->testbed->workspace, &order, err);
}

static bool sample_waiting(BenchmarkState *state, Arm side, GError **err) {
    Series *series = &state->profiles[EVENT_WALL][side];
    if (series_count(series) > 0 || state->abandoned[EVENT_WALL])
        return true;
    progress_status("wall profile %s, %s", state->label, arm_name(side));
    SampleSpec spec = state_plain_spec(state, side, EVENT_WALL);
    return state_fork(state, &spec, series, err);
}

static bool sample_memory(BenchmarkState *state, Arm side, GError **err) {
    g_autofree char *folder = store_memory_folder(state->store, state->row->folder, side);
    ForkSpec fork = {.tree = state->testbed->builds[side].tree,
                     .benchmark = state->row->benchmark,
                     .deadline = state->store->config->limits.fork,
                     .folder = folder};
    SampleOrder order = order_for(state, &fork);
    order.memory = order.scenario->memory || order.scenario->heap_dumps->len > 0;
    if (!order.memory || g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    progress_status("memory %s, %s", state->label, arm_name(side));
    return control_has_time(state->testbed->control, state_fork_seconds(state, true), err) &&
           scenario_sample(state->testbed->workspace, &order, err);
}

// The verdict stands without either.
static bool survey_scenario(BenchmarkState *state, GError **err) {
    static const struct {
        const char *what;
        bool (*take)(BenchmarkState *, Arm, GError **);
    } PARTS[] = {{"Memory", sample_memory}, {"Waiting", sample_waiting}};
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_autoptr(GError) problem = NULL;
        if (PARTS[i].take(state, ARM_BASE, &problem) && PARTS[i].take(state, ARM_HEAD, &problem))
            continue;
        if (!control_has_time(state->testbed->control, 0, err))
            return false;
        if (!error_is_the_benchmarks(problem)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        control_remark(state->testbed->control, REMARK_NOTE, "%s was not compared: %s", PARTS[i].what,
                       problem->message);
    }
    return true;
}

const Harness *harness_of(const BenchmarkState *state) {
    static const Harness JMH = {.fork = fork_jmh},
                         SCENARIO = {sample_scenario, survey_scenario, .patches_in_place = true};
    return benchmark_is_scenario(state->row->benchmark) ? &SCENARIO : &JMH;
}

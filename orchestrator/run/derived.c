#include "orchestrator/run/derived.h"

#include "cloud/clock.h"
#include "orchestrator/store/series.h"
#include "remote/workspace/experiment.h"

// Each part runs as its own benchmark would, with the ratio's warm-up.
static bool fork_part(const BenchmarkState *state, Arm side, const Benchmark *benchmark, Series *series, GError **err) {
    Row row = {.kind = state->row->kind, .benchmark = (Benchmark *)benchmark};
    BenchmarkState part = *state;
    part.row = &row;
    part.last_seconds[false] /= PART_COUNT;
    for (Arm arm = ARM_BASE; arm <= ARM_HEAD; arm++)
        part.cases[arm] = benchlist_find(state->testbed->builds[arm].cases, benchmark);
    SampleSpec spec = state_plain_spec(&part, side, EVENT_NONE);
    return state_fork(&part, &spec, series, err);
}

static bool sample_scaling(BenchmarkState *state, Arm side, double *value, HostReading *reading, GError **err) {
    Series parts[PART_COUNT];
    bool ok = true;
    for (int part = 0; part < PART_COUNT; part++) {
        parts[part] = series_part(&state->triage[side], part);
        ok = ok && fork_part(state, side, state->row->parts[part], &parts[part], err);
    }
    if (ok) {
        *value = series_times(&parts[PART_MULTI])[0] / series_times(&parts[PART_SINGLE])[0];
        *reading = series_pair_reading(parts, 0);
    }
    for (int part = 0; part < PART_COUNT; part++)
        series_clear(&parts[part]);
    return ok;
}

static bool sample_load_time(BenchmarkState *state, Arm side, double *value, HostReading *reading, GError **err) {
    Testbed *testbed = state->testbed;
    const Build *build = &testbed->builds[side];
    const BenchCase *bench = testbed_find_preload(testbed, build, err);
    double began = clock_now();
    if (!bench || !control_has_time(testbed->control, state->last_seconds[false], err) ||
        !workspace_time_load(testbed->workspace, build->tree, bench, state->store->config->preload.timeout, reading,
                             err))
        return false;
    *value = 1e9 * MAX(reading->seconds, HOST_CLOCK_TICK);
    reading->seconds = clock_now() - began; // the budget also pays for the copies
    return true;
}

bool derived_sample(BenchmarkState *state, Arm side, GError **err) {
    double value = 0;
    HostReading reading = {0};
    if (!(state->row->kind == ROW_SCALING ? sample_scaling : sample_load_time)(state, side, &value, &reading, err))
        return false;
    state->last_seconds[false] = reading.seconds;
    return series_add_sample(&state->triage[side], value, reading, workspace_facts(state->testbed->workspace)->identity,
                             err);
}

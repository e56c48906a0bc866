// The measuring loop: schedule_next names a job, and it is done.
#pragma once

#include "orchestrator/run/testbed.h"

typedef struct {
    GPtrArray *states; // BenchmarkState: the benchmarks that can be run on both sides; NULL until they are chosen
    GError *failure;   // of the first benchmark that failed
} Measurement;

void measurement_clear(Measurement *measurement);

// Resolves the names against the built jars, and records the benchmarks.
bool measure_choose(Measurement *measurement, Testbed *testbed, RunStore *store, GError **err);

// A benchmark that fails does not stop the others; the first such error is returned at the end.
bool measure_all(Measurement *measurement, const Testbed *testbed, const RunStore *store, GError **err);

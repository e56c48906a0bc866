// Carrying out the experiments that analysis/proof/next.h asks for. docs/statistics.md describes them.
#pragma once

#include "orchestrator/run/benchmark_state.h"

// Runs the benchmark's experiments, and sets `proved`. One that does not build, link or run is recorded as not run,
// and is no failure.
bool prove_all(BenchmarkState *state, GError **err);

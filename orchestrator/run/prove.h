// The experiments that analysis/proof/next.h asks for, one after the other. docs/proof.md describes them.
#pragma once

#include "orchestrator/run/benchmark_state.h"

// Runs the benchmark's experiments, and sets `proved`.
bool prove_all(BenchmarkState *state, GError **err);

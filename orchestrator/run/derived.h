// The rows of a comparison that are no benchmarks, yet can be sampled like one: scaling ratios and load times.
#pragma once

#include "orchestrator/run/benchmark_state.h"

// Takes one more sample of that side for triage: a fork of each of the ratio's benchmarks, or a pre-load of fresh data.
bool derived_sample(BenchmarkState *state, Arm side, GError **err);

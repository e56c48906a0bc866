// Keeps a benchmark's triage to forks that were warm, on a host that was quiet.
#pragma once

#include "orchestrator/run/benchmark_state.h"

// Call it when a pair is complete. It starts the comparison again with twice the warm-up if that is too short, and
// else sets disturbed pairs aside, so that they are taken again. Both need room in the `seconds_left` for triage.
bool steady_review(BenchmarkState *state, double seconds_left, GError **err);

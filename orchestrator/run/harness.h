// What measures: JMH, or a scenario's services under load. Both leave the same kind of folder for each fork, so all
// that judges, diagnoses and proves is shared.
#pragma once

#include "orchestrator/run/benchmark_state.h"

typedef struct {
    // Runs one fork, and makes its folder. Fails as workspace_fork does.
    bool (*fork)(const BenchmarkState *, const ForkSpec *, GError **);
    // Takes what else the report should have, once all verdicts and proofs are done. May be NULL.
    bool (*survey)(BenchmarkState *, GError **);
    // Its commands name the built jars, so patched ones must take their places.
    bool patches_in_place;
} Harness;

const Harness *harness_of(const BenchmarkState *state);

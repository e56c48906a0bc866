// Which experiment a regression needs next: first the search among the changed units, then a test of each JIT claim,
// then, where classes cannot tell, a bisection of the commits. It is worked out anew from the experiments so far.
#pragma once

#include "analysis/bytecode/code.h"
#include "analysis/model/diagnosis.h"

// What is to be explained. All of it is borrowed.
typedef struct {
    const Diagnosis *diagnosis;
    const CodeDiff *code; // may be NULL
    char *const *commits; // those after base, oldest first, head last
    // So many of the first commits were made before the branch merged base. They lack its changes, and so cannot be
    // compared with it.
    size_t stale;
} Regression;

// NULL when there is none. Sets `findings`. All the experiments must have ended.
Experiment *next_experiment(const Regression *regression, const GPtrArray *experiments, Findings *findings);

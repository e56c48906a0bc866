// Which experiment a regression needs next: first the search among the changed pieces, then a test of each JIT claim,
// then, where no piece is found, a bisection of the commits. It is worked out anew from the experiments so far.
#pragma once

#include "analysis/proof/pieces.h"

// What is to be explained. All of it is borrowed.
typedef struct {
    const Diagnosis *diagnosis;
    const Pieces *pieces; // NULL if the classes could not be compared
    GHashTable *loaded;   // the jar entries of the classes that head loads; NULL until they are asked for
    // Completes an undoing, so that it builds. False if it then changes nothing that runs.
    bool (*close)(Undoing *undoing, void *data);
    void *data;
    char *const *commits; // those after base, oldest first, head last
    // So many of the first commits were made before the branch merged base. They lack its changes, and so cannot be
    // compared with it.
    size_t stale;
} Regression;

// At most one of the first three is set. With none, the proof is over.
typedef struct {
    Experiment *experiment;
    const char *open;  // ask again with the pieces of this dependency's classes and sources
    bool wants_loaded; // ask again with `loaded`
    Findings findings;
} NextStep;

void next_step_clear(NextStep *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NextStep, next_step_clear)

// All the experiments must have ended.
NextStep next_step(const Regression *regression, const GPtrArray *experiments);

// Making a set of pieces into something that builds, for one benchmark's experiments.
#pragma once

#include "orchestrator/run/recompile.h"

typedef struct {
    ChangedSource *source;
    Pieces *pieces;
    GError *error; // the first failure of undoer_close, after which it does nothing more

    const GArray *moves;
    Recompiler *recompiler;
    GHashTable *closed; // a mask, to the Undoing that it came to
    GHashTable *built;  // the mask of the hunks that were compiled, to Recompiled
} Undoer;

// Borrows the code and the diagnosis.
Undoer *undoer_new(Testbed *testbed, const CodeDiff *code, const Diagnosis *diagnosis, GError **err);
void undoer_free(Undoer *undoer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Undoer, undoer_free)

// Replaces `pieces`, with those of the dependency's classes and sources in place of the dependency itself.
bool undoer_open(Undoer *undoer, const char *dependency, GError **err);

// For Regression.close. Adds the hunks that the compiler demands; what cannot be compiled is swapped as classes.
bool undoer_close(Undoing *undoing, void *undoer);

// The hunks of an undoing that are not swapped, built. Borrowed until `pieces` is replaced.
const Recompiled *undoer_build(Undoer *undoer, const Undoing *undoing, GError **err);

// From hunks to jar entries. The host's javac compiles the files alone, provided that it makes head's own bytecode of
// the unedited ones. Where it does not, as with Lombok or Kotlin, the project's own build does the work.
#pragma once

#include "analysis/proof/pieces.h"
#include "orchestrator/run/sources.h"

typedef struct Recompiler Recompiler;

Recompiler *recompiler_new(const ChangedSource *source); // which it borrows
void recompiler_free(Recompiler *recompiler);

// With neither `entries` nor `errors`, there is no way to build these hunks.
typedef struct {
    GHashTable *entries; // what takes the place of head's (analysis/bytecode/recompiled.h)
    // The same files, compiled unedited. Set if they are a dependency's, and another compiler made head's: then head
    // must run these, so that the two builds differ by the hunks alone.
    GHashTable *control;
    bool has_effect; // the entries do not behave just as head's do
    char *errors;    // the compiler's log, if the source does not compile
} Recompiled;

void recompiled_clear(Recompiled *recompiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recompiled, recompiled_clear)

// Builds head with the hunks of the mask undone. Fails only as the host does.
bool recompile(Recompiler *recompiler, const Pieces *pieces, const char *mask, Recompiled *result, GError **err);

// The source that experiments can undo: the project's, and that of each dependency that has been opened.
#pragma once

#include "orchestrator/run/testbed.h"

typedef struct {
    Testbed *testbed;
    const CodeDiff *code; // the store's; once a dependency is opened, a comparison in which each of its files is a unit
    GPtrArray *files;     // SourceFile

    CodeDiff *opened_code;
    GHashTable *opened; // a dependency's name, to the entries of head's sources jar; empty where it has none
} ChangedSource;

// `code` is borrowed.
ChangedSource *changed_source_new(Testbed *testbed, const CodeDiff *code, GError **err);
void changed_source_free(ChangedSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangedSource, changed_source_free)

// Replaces `code`, and adds the dependency's changed files if both versions have a sources jar that the host can get.
bool changed_source_open(ChangedSource *source, const char *dependency, GError **err);

// Head's text of a file that need not have changed, named as unit_source_paths does. NULL if it is not known.
// `path` gets its whole path, borrowed.
GBytes *changed_source_read(const ChangedSource *source, const char *dependency, const char *name, const char **path);

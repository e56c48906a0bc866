// What an experiment needs of the host, after the sides are built, loaded and saved. `head` is head's tree. Files and
// classes are tables of entries (analysis/bytecode/recompiled.h). Every call can fail as host_exec does.
#pragma once

#include "analysis/bytecode/recompiled.h"
#include "analysis/model/series.h"
#include "remote/workspace/fork.h"

// What a compiler or a build made of some source files.
typedef struct {
    GHashTable *classes; // NULL if it failed
    char *log;
} Compilation;

void compilation_clear(Compilation *compilation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compilation, compilation_clear)

// Runs the host's javac on those files alone, against head's class path. With `downloads`, the jars that the build
// downloaded come after that. A failure of the compiler, or the lack of one, is no failure of the call.
bool workspace_compile(Workspace *workspace, const Tree *head, GHashTable *files, const char *const *options,
                       bool downloads, Compilation *result, GError **err);

// Writes the files into a copy of head's tree, which is made once and then reused, and runs the project's build there.
// Sets `class_path` to the jars that it left, or to NULL if it failed. Fails with REMOTE_ERROR_DATA if there is no room
// for the copy.
bool workspace_rebuild(Workspace *workspace, const Tree *head, GHashTable *files, GStrv *class_path, char **log,
                       GError **err);

// A copy of head's tree as it was before its first fork, for the forks of a patched build. It replaces the last one.
// Fails with REMOTE_ERROR_DATA.
const Tree *workspace_patched_tree(Workspace *workspace, const Tree *head, GError **err);

// Gives that copy fresh data in place of head's, pre-loads it with the class path, and saves it. Fails as
// workspace_preload does.
bool workspace_reload(Workspace *workspace, const Tree *head, const char *const *class_path, const BenchCase *bench,
                      double seconds, GError **err);

// Pre-loads fresh data in a copy of either side's tree, which is then removed. Fails as the two calls above do.
bool workspace_time_load(Workspace *workspace, const Tree *tree, const BenchCase *bench, double seconds,
                         HostReading *reading, GError **err);

// Where the JVM logged the classes that a tree's pre-load used, as remote/classes/check.h takes it. The caller frees
// it.
char *workspace_preload_logs(const Tree *tree);

// Removes both copies.
bool workspace_remove_copies(Workspace *workspace, GError **err);

// What builds of the sides and of experiments share.
#pragma once

#include "remote/workspace/state.h"

// Starts the job that builds `tree` in that slot, which may hold a copy of it. `repository` is Maven's.
bool build_start(Workspace *workspace, const char *job, const Tree *tree, const char *slot, const char *repository,
                 GError **err);

// Writes a table of entries (analysis/bytecode/recompiled.h) into a tree; one without content is removed.
bool build_write_files(Workspace *workspace, const TreeState *state, GHashTable *files, GError **err);

// The pre-load of a tree that runs other jars than its own.
#pragma once

#include "analysis/jmh/benchlist.h"
#include "remote/workspace/state.h"

bool preload_with(Workspace *workspace, TreeState *state, const char *const *class_path, const BenchCase *bench,
                  double seconds, GError **err);

// How the paths of the JVM's logs of a tree's pre-load begin. The caller frees it.
char *preload_logs(const TreeState *state);

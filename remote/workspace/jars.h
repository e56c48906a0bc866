// The benchmark jar that a configured build has left in a tree.
#pragma once

#include "remote/workspace/state.h"

// That jar, then the others that it needs. Fails with REMOTE_ERROR_JAR if there is none, or there are several.
GStrv jars_find(Workspace *workspace, const TreeState *state, GError **err);

// The jars that a configured build has left in a tree.
#pragma once

#include "remote/workspace/state.h"

// The benchmark jar, then the others that it needs. Fails with REMOTE_ERROR_JAR if there is none, or there are several.
GStrv jars_find(Workspace *workspace, const TreeState *state, GError **err);

// All that the globs match, or all in the tree; those that `launch` names come first. There may be none.
GStrv jars_of_services(Workspace *workspace, const TreeState *state, GError **err);

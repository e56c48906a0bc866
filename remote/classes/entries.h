// Single entries of the jars on the host, as tables (analysis/bytecode/recompiled.h). Calls fail as in classes.h.
#pragma once

#include "analysis/bytecode/recompiled.h"
#include "remote/classes/classes.h"

// The entries that Java `release` would load, among those that are kin to one of the keys of `like`.
GHashTable *classes_read_kin(HostJars *jars, GHashTable *like, unsigned release, GError **err);

// What `other` has in place of the entries of `jars`, build stamps aside.
GHashTable *classes_read_differences(HostJars *jars, HostJars *other, unsigned release, GError **err);

// The classes that are the project's own, by the diff whose head these jars are.
GHashTable *classes_read_own(HostJars *jars, const CodeDiff *code, GError **err);

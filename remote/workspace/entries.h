// Files in memory, as a table from a path to GBytes (analysis/bytecode/recompiled.h), to and from archives.
#pragma once

#include "analysis/bytecode/recompiled.h"

// A tar archive of those that have content.
GBytes *entries_pack(GHashTable *entries);

// The plain files of a tar or zip archive. NULL if it is damaged, or holds over 256 MiB.
GHashTable *entries_unpack(GBytes *archive);

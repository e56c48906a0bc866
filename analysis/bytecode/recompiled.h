// Questions about a few classes that were compiled anew. A set of them is a table from a jar entry's path to GBytes.
#pragma once

#include <glib.h>
#include <stdbool.h>

GHashTable *entries_new(void); // owns its paths and bytes; a NULL value stands for an entry that is gone

// Whether two sets differ in nothing but debug data and the numbering of what compilers add.
bool entries_behave_alike(GHashTable *a, GHashTable *b);

// Whether classes that were compiled against `before` might not link with `after`, or hold a stale constant.
bool entries_break_users(GHashTable *before, GHashTable *after);

// How many have content.
guint entries_count(GHashTable *entries);

void entries_add_all(GHashTable *entries, GHashTable *more);

// The entries of `after` that differ from those of `before`, and as gone the others that `before` has.
GHashTable *entries_differences(GHashTable *before, GHashTable *after);

// A family is a top-level class with all that are nested in it, or one resource. This gives the set of the entries'.
GHashTable *entries_families(GHashTable *entries);
bool entry_is_among(GHashTable *families, const char *path);

// Within those families: the entries of `after`, and as gone the others that `before` has.
GHashTable *entries_replacing(GHashTable *before, GHashTable *after, GHashTable *families);

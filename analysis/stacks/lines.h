// Source lines, in the profiles that have them.
#pragma once

#include "analysis/json.h"
#include "analysis/stacks/profile.h"

// For each of the profile's names, the line where most of its own samples are, or if it has none, the line through
// which most samples pass. It is 0 where unknown, and for names that `wanted` does not mark, unless that is NULL. The
// caller frees it.
guint32 *lines_hottest(const Profile *profile, const bool *wanted);

typedef struct {
    const char *file; // the profile's
    guint32 line;
} SourceLine;

// `places` leads from names to SourceLine. Those that have no line yet get that one, if the profile knows it.
void lines_find(const Profile *profile, GHashTable *places);

// The same for an array of objects with a "name", which get a "file" and a "line".
void lines_add_to_json(const Profile *profile, json_t *methods);

// Gives each line of a function a name of its own: "main.sum /src/main.go:41", "shop.Buf.putInt:41".
void lines_split_names(Profile *profile);

// One file of stacks, in any format: collapsed, JFR or pprof.
#pragma once

#include "analysis/stacks/filters.h"
#include "orchestrator/input.h"

typedef struct ProfileFile ProfileFile;

// The input must outlive it. With `spans`, the spans of a JFR recording become labels. Errors name the file.
ProfileFile *profile_file_open(Input *input, bool spans, GError **err);
void profile_file_free(ProfileFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileFile, profile_file_free)

// The events that it may hold, the default one first; none for collapsed stacks, which can be read once only.
GStrv profile_file_events(const ProfileFile *file);

// One event, or for NULL the default. Only a pprof profile may come back with no stack.
Profile *profile_file_read(ProfileFile *file, const char *event, const Filters *filters, GError **err);

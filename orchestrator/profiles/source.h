// Whatever a user may name as a profile: a file of stacks, or a folder of `jmhwhy profile`, with a selection.
#pragma once

#include "analysis/json.h"
#include "orchestrator/profiles/file.h"
#include "orchestrator/profiles/selection.h"

typedef struct {
    char *name;
    ProfileSelection selection;
    ProfileFile *file;   // or else
    GPtrArray *windows;  // Window
    GPtrArray *warnings; // char *
} ProfileSource;

// `input` is the opened file, which must outlive the source, or NULL for the folder at `path`.
// `all_labels` also reads those that cost time to find, when the selection does not ask for any.
ProfileSource *source_open(const char *path, Input *input, const ProfileSelection *selection, bool all_labels,
                           GError **err);
void source_free(ProfileSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileSource, source_free)

// The events that it may hold, the default one first; none for collapsed stacks.
GStrv source_events(const ProfileSource *source);

// The selected samples of one event, or for NULL the default: one profile, or for a folder up to `parts`, some of which
// may have no stack. Fails with ANALYSIS_ERROR_NO_MATCH if no sample has the labels, or as the readers do.
GPtrArray *source_read_parts(ProfileSource *source, const char *event, guint parts, const Filters *filters,
                             GError **err);

// The same as one profile. Also fails with ANALYSIS_ERROR_EMPTY if that has no stack.
Profile *source_read(ProfileSource *source, const char *event, const Filters *filters, GError **err);

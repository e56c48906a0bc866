// The windows of a profile folder that a selection means, read as one profile.
#pragma once

#include "analysis/stacks/filters.h"
#include "orchestrator/profiles/folder.h"
#include "orchestrator/profiles/selection.h"

// Window, oldest first, and never none. The labels that chose windows, such as a Pod's, are taken out of the
// selection; the others are of samples. A damaged window is added to `warnings`.
// Fails with ANALYSIS_ERROR_NO_MATCH or _EMPTY, or as profile_folder_summary does.
GPtrArray *windows_select(const char *folder, ProfileSelection *selection, GPtrArray *warnings, GError **err);

// The events that they hold, in the order in which they were asked for.
GStrv windows_events(const GPtrArray *windows);

// The event of all of them, as at most `parts` profiles of windows that follow each other. A state, such as the live
// heap, is their mean. `event` may also be a pprof sample type. Fails with ANALYSIS_ERROR_NO_MATCH or _INPUT.
GPtrArray *windows_read(const GPtrArray *windows, const char *event, guint parts, const Filters *filters,
                        GPtrArray *warnings, GError **err);

// {"count", "from", "to", "targets", "threads", "deadlocks", "notes"}: the last three from each target's latest window,
// but a deadlock from any.
json_t *windows_describe(const GPtrArray *windows);

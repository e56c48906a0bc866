// The page of one profile, with all its events.
#pragma once

#include "orchestrator/profiles/source.h"

#define PROFILE_PAGE "report.html"

// `first` is the event to open with, already read, or NULL. `targets` is NULL, or the statuses of `jmhwhy profile`.
// An event that has no selected sample is left out. Fails with RUN_ERROR_STORAGE.
bool profile_page_write(const char *path, ProfileSource *source, const Profile *first, const Filters *filters,
                        json_t *targets, GError **err);

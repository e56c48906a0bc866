// The profile folder while it is being written: its lock, its limits, its counters and its page.
#pragma once

#include "orchestrator/record/metrics.h"
#include "orchestrator/record/request.h"

typedef struct {
    char *path;
    const ProfileRequest *request;
    int lock;
    double keep_seconds, max_bytes;
    GQueue kept; // the windows, oldest first
    StoreCounts counts;
} ProfileStore;

// Makes the folder, or goes on with a continuous one, whose limits hold unless new ones are given. Fails with
// RUN_ERROR_USAGE for a folder that holds anything else or is in use, _FOLDER or _STORAGE.
ProfileStore *profile_store_open(const ProfileRequest *request, GError **err);

// Removes a folder that it made and that holds no window.
void profile_store_close(ProfileStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileStore, profile_store_close)

// Saves a round's targets, deletes what is past the limits, and writes the summary, the metrics and the round's page.
// Returns the summary: {"schema", "status", "folder", "page", "targets"}. Fails with RUN_ERROR_STORAGE.
json_t *profile_store_add_round(ProfileStore *store, GPtrArray *targets, GError **err);

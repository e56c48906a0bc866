// A fork's folder on this machine. It is written under another name, and appears whole.
#pragma once

#include "remote/workspace/fork.h"
#include "remote/workspace/fork_files.h"
#include "remote/workspace/job.h"

typedef struct {
    const ForkSpec *spec;
    char *command;   // as a shell line
    char *heap_dump; // where on the host one would be
    double started;  // Unix seconds
    gint64 interval; // the real one
    JobEnd end;
    ForkFiles files;
    GHashTable *more; // further files for its folder: a path, to GBytes; borrowed, and may be NULL
} ForkOutcome;

void fork_outcome_clear(ForkOutcome *fork);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ForkOutcome, fork_outcome_clear)

// Both fail with REMOTE_ERROR_COMMAND. `results` is the text of result.json, or NULL for none.
bool fork_folder_save(const Workspace *workspace, const ForkOutcome *fork, const char *results, GError **err);
bool fork_folder_save_failed(const Workspace *workspace, const ForkOutcome *fork, GError **err);

// Streams a large file from the host, into at most half of the free space. Leaves nothing if it fails.
bool fork_folder_fetch(Host *host, const char *from, const char *path, GError **err);

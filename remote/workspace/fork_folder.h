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
} ForkOutcome;

// Both fail with REMOTE_ERROR_COMMAND. `results` is the text of result.json.
bool fork_folder_save(const Workspace *workspace, const ForkOutcome *fork, const char *results, GError **err);
bool fork_folder_save_failed(const Workspace *workspace, const ForkOutcome *fork, GError **err);

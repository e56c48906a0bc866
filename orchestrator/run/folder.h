// Starting a run folder, and taking a run up again from one.
#pragma once

#include "orchestrator/run/run.h"

// Records the subject and the settings in a new run folder.
bool run_folder_start(Run *run, GError **err);

// For --resume: sets the subject from the stored run, and gives the last target, which the caller frees. Only reads.
bool run_folder_recall(Run *run, char **target, GError **err);

// Opens the journal of a recalled run for its next attempt.
bool run_folder_continue(Run *run, GError **err);

// A path in the run folder. The caller frees it.
char *run_folder_path(const Run *run, const char *name);

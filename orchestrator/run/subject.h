// What a run compares, under which settings, and where.
#pragma once

#include "orchestrator/run/run.h"

// From the repository, the options, the Actions event and GitHub: the pull request, the configuration, the two commits,
// the target and the flagged rows. With --resume, from the run folder. Only reads.
// Returns early, with success, if the event says to skip the run.
bool subject_find(Run *run, GError **err);

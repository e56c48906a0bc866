// Finding out what a run compares, under which settings, and where. It only reads.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/request.h"

// From the repository, the options, the Actions event and GitHub: the pull request, the configuration, the two commits,
// the target and the flagged rows. With --resume it is all taken from the run folder, whose store is given to `resumed`
// for the caller to free. Returns early, with success, if the event says to skip the run.
bool request_find(Request *request, Control *control, RunStore **resumed, GError **err);

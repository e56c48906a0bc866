// The pull request that a run is about.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/request.h"

// Sets `github`, `pull`, `pr`, `from_fork` and `posts`. A run that has its benchmarks from its options may do without
// any of them; for the others, no pull request is RUN_ERROR_NO_PR.
bool pull_find(Request *request, Control *control, GError **err);

// Whether the checked-out branch is the pull request's.
bool pull_is_checked_out(Request *request);

// Checks, while it is free, that a run which is to post has a token that GitHub accepts.
bool pull_check_token(const Request *request, GError **err);

// Starting a run folder, and taking a run up again from one.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/request.h"

// Records the request and its settings in a new run folder.
RunStore *attempt_start(const Request *request, Control *control, GError **err);

// For --resume: fills in the request, but for its target, from the stored run. Only reads.
bool attempt_recall(Request *request, RunStore *store, Control *control, GError **err);

// Takes a recalled run's folder over for its next attempt.
bool attempt_resume(const Request *request, RunStore *store, Control *control, GError **err);

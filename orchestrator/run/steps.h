// A run from its request to its exit code.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/request.h"

// Checks what is free to check, starts the run folder or takes `resumed` over, and goes through the steps. However they
// end, the report is then saved, posted and printed, and the steps are undone. Returns the exit code; or -1, with the
// error, if the run never began.
int steps_run(const Request *request, Control *control, RunStore *resumed, GError **err);

// What a run would measure, and how long that is expected to take, at least and at most.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/request.h"

// The JSON of `jmhwhy plan`. It reads prices if the target is rented, and creates and builds nothing.
json_t *plan_make(const Request *request, Control *control, GError **err);

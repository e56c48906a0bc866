// What a run would measure, and the least and the most that it would take.
#pragma once

#include "orchestrator/run/run.h"

// The JSON of `jmhwhy plan`. It reads prices if the target is rented, and creates and builds nothing.
json_t *plan_make(Run *run, GError **err);

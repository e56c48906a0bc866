// The measuring loop: schedule_next names a job, and it is done.
#pragma once

#include "orchestrator/run/run.h"

// Resolves the names against the built jars, records the benchmarks, and sets `items`.
bool measure_choose(Run *run, GError **err);

// A benchmark that fails does not stop the others; the first such error is returned at the end.
bool measure_all(Run *run, GError **err);

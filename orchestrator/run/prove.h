// Carrying out the experiments that an inquiry asks for. docs/statistics.md describes them.
#pragma once

#include "orchestrator/run/item.h"

// Runs the benchmark's experiments, and sets `proved`. One that does not build, link or run is recorded as not run,
// and is no failure.
bool prove_all(Run *run, Item *item, GError **err);

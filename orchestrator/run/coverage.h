// How well the configuration's tiers and suites cover the benchmarks of a build.
#pragma once

#include "orchestrator/run/control.h"

// Advises on the tiers and suites that match nothing, and on the benchmarks that are in no tier.
void coverage_advise(Control *control, const Config *config, const GPtrArray *cases);

// How well the configuration's tiers and suites cover the benchmarks of a build.
#pragma once

#include "orchestrator/run/run.h"

// Adds to the review the tiers and suites that match nothing, and the benchmarks that are in no tier.
void coverage_review(Run *run, const GPtrArray *cases);

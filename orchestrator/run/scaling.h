// From a flagged scaling ratio to the two benchmarks that it is made of.
#pragma once

#include "analysis/jmh/benchlist.h"
#include "analysis/model/row.h"
#include "orchestrator/config/config.h"

// The benchmark of that name on one thread, or on several, among head's `cases`. The caller frees it. Fails with an
// ANALYSIS_ERROR unless there is exactly one.
Benchmark *scaling_find_part(const Config *config, const GPtrArray *cases, const Benchmark *name, int part,
                             GError **err);

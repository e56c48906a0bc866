// The shards of one run, as one report.
#pragma once

#include "orchestrator/report/outcome.h"

enum { MOST_SHARDS = 256 };

// `parts` holds Outcome *. The result's `missing_shards` names those that are absent or measured nothing. If one is
// absent, the status is missing_shard.
// Fails with RUN_ERROR_USAGE unless the parts are distinct shards of one comparison.
Outcome *merge_outcomes(const GPtrArray *parts, GError **err);

// The shards of one run, as one report.
#pragma once

#include "analysis/model/report.h"

enum { MOST_SHARDS = 256 };

// `parts` holds Report pointers. One of them becomes the whole, and is returned; the others lose their benchmarks to
// it. Its `missing_shards` names those that are absent or measured nothing. If one is absent, the status is
// missing_shard. Fails with RUN_ERROR_USAGE unless the parts are distinct shards of one comparison.
Report *merge_reports(const GPtrArray *parts, GError **err);

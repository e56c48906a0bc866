// The figures of a benchmark in report.json: its forks, its scores, and where the profiled time went.
#pragma once

#include "analysis/cause/comparison.h"

// Sets `unit`, `score`, `forks` and `profiled`.
void figures_write_scores(const Comparison *comparison, json_t *report);

// Sets `cost_unit`, `samples` and `buckets` from that cost table.
void figures_write_buckets(const Comparison *comparison, const CostTable *table, json_t *report);

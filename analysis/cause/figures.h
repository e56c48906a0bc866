// The figures of a diagnosis: its forks, its scores, and where the profiled time went.
#pragma once

#include "analysis/cause/comparison.h"

// Sets `unit`, `score`, `forks` and `profiled`.
void figures_set_scores(const Comparison *comparison, Diagnosis *diagnosis);

// Sets `cost_unit`, the samples and `buckets` from that cost table.
void figures_set_buckets(const Comparison *comparison, const CostTable *table, Diagnosis *diagnosis);

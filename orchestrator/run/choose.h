// From flagged rows, --tier, --bench and --shard to the benchmarks of a run. It needs no host, so `plan` shares it.
#pragma once

#include "orchestrator/run/run.h"

// Returns an array of {name, params, mode, suite, tier, flagged_slowdown, improved_elsewhere, folder, reason}.
// Only one that cannot be measured has a `reason`, and no `folder`. `base` and `head` are the sides' BenchCase lists;
// with none known, the rows stand for themselves. Fails with RUN_ERROR_NO_BENCHMARK if no name is found at all.
json_t *choose_benchmarks(Run *run, const GPtrArray *base, const GPtrArray *head, GError **err);

// The part of them that is this shard's. The split is balanced by time, and is the same on every shard.
json_t *choose_shard(const Run *run, const json_t *chosen, const GPtrArray *cases);

// "`a`, `b` and 3 more", of the cases that `keep` accepts, or with NULL of all. NULL for none; the caller frees it.
char *choose_list_names(const GPtrArray *cases, bool (*keep)(const Config *, const char *), const Config *config);

// From flagged rows, --tier, --bench and --shard to the benchmarks of a run. It needs no host, so `plan` shares it.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/request.h"

// Rows, each with a folder or with the reason why it cannot be measured. `base` and `head` are the sides' BenchCase
// lists; with none known, the flagged rows stand for themselves. Fails with RUN_ERROR_NO_BENCHMARK if no name is found.
GPtrArray *choose_benchmarks(const Request *request, Control *control, const GPtrArray *base, const GPtrArray *head,
                             GError **err);

// Whether --tier and --bench allow that full name.
bool choose_is_selected(const Request *request, const char *name);

// Keeps the rows that are this shard's. The split is balanced by time, and is the same on every shard.
void choose_shard(const Request *request, GPtrArray *chosen, const GPtrArray *cases);

// "`a`, `b` and 3 more", of the cases that `keep` accepts, or with NULL of all. NULL for none; the caller frees it.
char *choose_list_names(const GPtrArray *cases, bool (*keep)(const Config *, const char *), const Config *config);

// What the journal holds of triage. A benchmark is named by its folder.
#pragma once

#include "analysis/model/course.h"
#include "analysis/stats/warmup.h"
#include "orchestrator/store/store.h"

// Fixes how many benchmarks, in all shards, share the run's error rate. Call it before store_set_chosen. It does
// nothing in a run that has chosen its benchmarks before, which keeps the rule that it began with.
bool store_begin_triage(RunStore *store, guint benchmarks, GError **err);

// The budget has run out, so the look at that many pairs is the benchmark's last.
bool store_close_triage(RunStore *store, const char *folder, size_t pairs, double budget, GError **err);

// Sets that pair aside, and counts it as repeated.
bool store_repeat_pair(RunStore *store, const char *folder, Series sides[2], size_t index, GError **err);

// Sets all pairs aside, and doubles the warm-up, which took `seconds`.
bool store_double_warmup(RunStore *store, const char *folder, Series sides[2], double seconds, GError **err);

// Without the part that is only for the report.
Course store_course(const RunStore *store, const char *folder);

// The forks that are taken when a regression is in doubt. The caller clears the result.
Series store_recheck_series(const RunStore *store, const char *folder, Arm side);

// From the logs of the first pairs.
Warmings store_warmings(const Series sides[2], int doublings);

// A benchmark's verdict, and its whole course, whose command is put in `pool`.
Triage store_judge(RunStore *store, const char *folder, Course *course, GStringChunk *pool);
bool store_regression_stands(RunStore *store, const char *folder);

// The diagnosis of the benchmark in `folder`, under the run's own settings and with that verdict. It is the caller's.
// Fails with a RUN_ERROR before the benchmark's first fork.
Analysis *store_analyse(RunStore *store, const char *folder, GError **err);

// A continuous store's metrics.prom, in Prometheus's text format.
#pragma once

#include "orchestrator/record/target.h"

typedef struct {
    guint64 stored_bytes, stored_windows;
    // Since this process began.
    guint64 windows[TARGET_STATUS_COUNT], deadlocks, pruned;
    double seconds;
    gint64 last_complete; // Unix time, or 0
} StoreCounts;

// `targets` are those of the last round. The caller frees the text.
char *profile_store_metrics(const StoreCounts *counts, const GPtrArray *targets);

// What a load tool says that it did: the summaries of wrk, wrk2 and k6, a last line of JSON, or an HdrHistogram log.
#pragma once

#include "analysis/scenario/curve.h"

// What no source gives is NaN, or empty.
typedef struct {
    double operations; // the failed ones too
    double errors, seconds;
    GArray *latency;    // a percentile, to nanoseconds
    GArray *throughput; // seconds into the window, to operations a second
} LoadResult;

LoadResult load_result_new(void);
void load_result_clear(LoadResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadResult, load_result_clear)

// Takes what the load's standard output gives. Fails with ANALYSIS_ERROR_INPUT for a last line that is meant as our
// JSON but is not; output that says nothing is no failure.
bool load_read_output(LoadResult *result, const char *output, GError **err);

// Takes the latency from what templates/host/Latency.java printed, and the counts if the output gave none. `unit` is
// the nanoseconds that a recorded 1 stands for.
void load_read_histogram(LoadResult *result, const char *printed, double unit);

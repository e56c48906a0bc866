// JMH's results, from any of its formats: JSON, CSV, SCSV, the text table, or a whole console log.
// What a format does not hold is NaN, NULL, 0 or an empty array.
#pragma once

#include "analysis/jmh/result.h"

#define JMH_RESULTS_MAX_BYTES ((size_t)256 << 20)

// Returns JmhResult *, at least one, in the file's order; a file of several runs may hold a benchmark twice.
// Fails with ANALYSIS_ERROR_EMPTY if it holds no score, or _INPUT, _AMBIGUOUS or _LIMIT.
GPtrArray *jmh_results_parse(const void *data, size_t size, GError **err);

// The first result for that benchmark, or NULL.
const JmhResult *jmh_results_find(const GPtrArray *results, const Benchmark *benchmark);

// The score of a secondary metric.
double jmh_result_secondary(const JmhResult *result, const char *name);

// Bytes an operation, from `-prof gc`.
double jmh_result_allocation(const JmhResult *result);

// Its score, as jmh_ns_per_op gives it.
double jmh_result_ns_per_op(const JmhResult *result);

// Whether the fork was still getting faster while it was measured, so that it needs a longer warm-up. `drift`, which
// may be NULL, gets how much slower the first measured iteration was than the last ones, as a fraction. A fork from a
// console log gives the better answer, since it has the warm-up iterations.
bool jmh_fork_unsettled(const JmhFork *fork, const char *unit, double *drift);

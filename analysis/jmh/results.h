// JMH's results, from any of its formats: JSON, CSV, SCSV, the text table, or a whole console log.
// What a format does not hold is NaN, NULL, 0 or an empty array.
#pragma once

#include "analysis/model/benchmark.h"

#define JMH_RESULTS_MAX_BYTES ((size_t)256 << 20)
enum { JMH_RESULTS_MAX = 200000, JMH_PARAMS_MAX = 256 };

typedef struct {
    char *name; // "gc.alloc.rate.norm", "p0.99" or a @Group's member; without old JMH's leading "·"
    double score, error;
    char *unit;
} JmhMetric;

typedef struct {
    double score;       // the mean of its iterations, in the result's unit
    GArray *iterations; // double: the measured ones, in order
    GArray *warmups;    // double: only a console log has them
} JmhFork;

typedef struct {
    Benchmark *benchmark;
    double score;
    double error; // half of the 99.9% interval
    bool coarse;  // printed as "≈ 10⁻⁴": too rough to compare
    char *unit;   // "ops/s", "ns/op"; never NULL
    int threads;
    gint64 samples;         // JMH's "Cnt"
    GPtrArray *forks;       // JmhFork; only JSON and console logs have them
    GPtrArray *secondaries; // JmhMetric
    double iteration_seconds;
    char *jmh_version, *jdk_version, *vm_name;
    GPtrArray *jvm_args; // char *, and a NULL after them
} JmhResult;

// Returns JmhResult *, at least one, in the file's order; a file of several runs may hold a benchmark twice.
// Fails with ANALYSIS_ERROR_EMPTY if it holds no score, or _INPUT, _AMBIGUOUS or _LIMIT.
GPtrArray *jmh_results_parse(const void *data, size_t size, GError **err);

// The first result for that benchmark, or NULL.
const JmhResult *jmh_results_find(const GPtrArray *results, const Benchmark *benchmark);

// Bytes an operation, from `-prof gc`.
double jmh_result_allocation(const JmhResult *result);

// A score in a unit of time or of throughput ("us/op", "ops/min", "ms"), as nanoseconds an operation. NaN for any other
// unit, and for a score that is not positive. JMH sums throughput over threads but averages times, so for throughput
// this is the time between two operations of any thread: multiply by `threads` for the time that one thread spends.
double jmh_ns_per_op(double score, const char *unit);
double jmh_result_ns_per_op(const JmhResult *result);

// Whether the fork was still getting faster while it was measured, so that it needs a longer warm-up. `drift`, which
// may be NULL, gets how much slower the first measured iteration was than the last ones, as a fraction. A fork from a
// console log gives the better answer, since it has the warm-up iterations.
bool jmh_fork_unsettled(const JmhFork *fork, const char *unit, double *drift);

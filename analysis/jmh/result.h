// One benchmark's result, as JMH reports it.
#pragma once

#include "analysis/model/benchmark.h"

enum { JMH_RESULTS_MAX = 200000, JMH_PARAMS_MAX = 256 };

// The secondary metrics of a scenario's sample: what one count of its profile costs a request, and requests a second.
#define SCENARIO_SAMPLE_COST "sample.cost"
#define SCENARIO_REQUEST_RATE "requests"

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

// A score in a unit of time or of throughput ("us/op", "ops/min", "ms"), as nanoseconds an operation. NaN for any other
// unit, and for a score that is not positive. JMH sums throughput over threads but averages times, so for throughput
// this is the time between two operations of any thread: multiply by `threads` for the time that one thread spends.
double jmh_ns_per_op(double score, const char *unit);

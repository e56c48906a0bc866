// Services under load, as the configuration describes them. docs/scenarios.md has the meaning of each field.
// A string that was not given is NULL. Lists are never NULL, and times are seconds.
#pragma once

#include "analysis/model/benchmark.h"

typedef struct {
    char *name;
    char *start, *ready, *stop, *pids; // shell commands
    char *metrics, *pprof;             // addresses, as the host sees them
} Service;

typedef enum { SCORE_THROUGHPUT, SCORE_P50, SCORE_P90, SCORE_P99, SCORE_P999, SCORE_CPU } ScenarioScore;
extern const char *const SCORE_NAMES[]; // ends with NULL

typedef enum { LATENCY_IN_NS, LATENCY_IN_US, LATENCY_IN_MS } LatencyUnit;

typedef struct {
    char *name;
    GPtrArray *services; // Service, in the order in which they start
    char *load;
    double warmup, measure, ready_timeout;
    ScenarioScore score;
    double max_errors; // the share of requests that may fail; NaN if not given
    LatencyUnit latency_unit;
    bool memory;
    GPtrArray *heap_dumps, *packages; // strings
} Scenario;

// What stands for it among benchmarks. The score is a parameter, so that samples of two scores are never mixed.
Benchmark *scenario_benchmark(const Scenario *scenario);

// The percentile that is its score, or NaN.
double scenario_percentile(const Scenario *scenario);

// The share of a sample's requests that may fail. By default too few to move the score.
double scenario_error_limit(const Scenario *scenario);

// Reads `10s` or `every 10s`; false for any other entry of `heap_dumps`.
bool heap_dump_time(const char *text, double *seconds, bool *repeats);

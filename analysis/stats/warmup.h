// Whether a benchmark's warm-up is long enough, and whether head's is slower than base's.
#pragma once

#include "analysis/stats/triage.h"

// What one fork's iterations show. A figure that they cannot give is NaN.
typedef struct {
    double drift;      // how much slower its measurement began than it ended, as a fraction
    bool unsettled;    // by itself it is plainly still getting faster
    double early_time; // for an operation, during the warm-up that the benchmark itself asks for
} Warming;

enum { WARMUP_MOST_PAIRS = 12 }; // later pairs are not looked at

// Base's and head's forks.
typedef struct {
    Warming sides[2][WARMUP_MOST_PAIRS];
    size_t pairs;
} Warmings;

// Whether the forks, or those of one side, are still getting faster while they are measured.
bool warmup_is_short(const Warmings *forks);

// How much slower head is during its warm-up, beyond the `steady` slowdown. Only a plain one is a regression.
Triage warmup_compare(const TriageRule *rule, const Warmings *forks, double steady);

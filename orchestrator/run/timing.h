// How long a fork runs, and how many forks a benchmark may take.
#pragma once

#include "analysis/model/event.h"
#include "orchestrator/config/config.h"
#include "remote/workspace/fork.h"

typedef struct {
    ForkPhase warmup, measurement; // zero seconds leaves the benchmark's annotation in force
    double seconds;                // of all iterations; NaN if that depends on annotations which are not known
} ForkTiming;

// By the benchmark's tier, else its annotations; `bench` is NULL while those are not known. A `scoring` fork (triage,
// proof) keeps the whole warm-up but measures for ten seconds at most, since noise lies mostly between forks.
ForkTiming timing_of(const Config *config, const char *name, const BenchCase *bench, bool scoring);

typedef struct {
    int scoring, profiled;
} ForkCount;

// A clear "no regression" takes the least. The most is a verdict at the cap if one is set, every kind of profile, and
// three experiments that each run to their last round; a long search can take more, up to the run's limits.
ForkCount timing_least_forks(const Config *config);
ForkCount timing_most_forks(const Config *config, bool prove);

// Without a cap, the seconds that the pairs after the first look may add to the most of `count` benchmarks, of which
// one pair each takes `round_seconds`. `budget` is 0 for the default.
double timing_further_triage(const Config *config, double budget, double round_seconds, size_t count);

// Profiled forks a side.
int timing_profile_forks(const Config *config, Event event);

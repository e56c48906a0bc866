// META-INF/BenchmarkList: the benchmarks in a jar, with their annotations as JMH resolved them.
#pragma once

#include "analysis/model/benchmark.h"

#define BENCHLIST_MAX_CASES 100000
#define JMH_THREADS_MAX (-1)      // Threads.MAX: one for each core
#define JMH_THREADS_HALF_MAX (-2) // Threads.HALF_MAX

typedef struct {
    int iterations;
    double seconds; // of each
} JmhPhase;

// One runnable case. Where the source has no annotation, a field holds what JMH 1.37 would use.
typedef struct {
    Benchmark *benchmark; // for a @Group, its name ends in the group's
    guint hash;           // the benchmark's
    int threads;          // in all, for a @Group too; or one of the two constants
    JmhPhase warmup, measurement;
    int forks;
    double timeout_seconds;
    char *jvm;                                         // NULL unless @Fork names one
    GStrv jvm_args, jvm_args_prepend, jvm_args_append; // never NULL
    bool needs_params;                                 // a @Param has no default, so it must be given with -p
} BenchCase;

// Returns BenchCase *, sorted by name: one for each benchmark, mode (Mode.All is four) and combination of parameter
// values. Fails with ANALYSIS_ERROR_INPUT, _EMPTY or _LIMIT.
GPtrArray *benchlist_parse(const void *data, size_t size, GError **err);

// The same from lines that are already parsed (benchlist_line.h).
GPtrArray *benchlist_expand(const json_t *entries, GError **err);

// A list for cases that come from no jar. Adding one takes the benchmark.
GPtrArray *benchlist_new(void);
void benchlist_add(GPtrArray *cases, Benchmark *benchmark, JmhPhase warmup, JmhPhase measurement);

// The case for exactly that benchmark; failing that, one of the same name, whose settings also hold when -bm or -p
// overrides the annotations. NULL if the jar has no such name.
const BenchCase *benchlist_find(const GPtrArray *cases, const Benchmark *benchmark);

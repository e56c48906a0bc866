// Running JMH in a built tree: one benchmark, one mode, one set of parameters, one fork.
#pragma once

#include "analysis/jmh/benchlist.h"
#include "remote/workspace/workspace.h"

typedef struct {
    int count;
    double seconds; // of each; 0 leaves the benchmark's own annotation in force
} ForkPhase;

typedef struct {
    const Tree *tree;
    const char *const *class_path; // NULL: the tree's
    const BenchCase *bench;        // as this tree's own list has it
    const Benchmark *benchmark;    // the mode and parameters to run; NULL: bench->benchmark
    ForkPhase warmup, measurement;
    int threads;                 // 0: the annotation's; or JMH_THREADS_MAX
    const char *const *jvm_args; // added to the annotation's and to java_args; may be NULL
    const char *event;           // "cpu", "wall", "alloc" or "lock"; NULL for no profiler
    gint64 interval;             // nanoseconds, for cpu and wall; 0: one millisecond and five
    bool gc;                     // -prof gc
    bool gauged;                 // the host's speed is read while it measures
    bool heap_dump;              // if it runs out of memory
    double deadline;             // seconds; 0: worked out from its timing
    const char *folder;          // local, and not there yet
} ForkSpec;

// Runs the fork with nothing else of ours at work, and makes its folder atomically: result.json, fork.json,
// fork.log.zst and, with a profiler, sampling.json and <benchmark>/collapsed-<event>.csv.zst.
//
// A failed fork leaves `<folder>.failed/` instead, with fork.log and any heap.hprof. It fails with REMOTE_ERROR_FORK
// (it threw, crashed or ran out of memory), _HUNG, _PROFILER or _UNSAFE; other forks can still be run after these.
bool workspace_fork(Workspace *workspace, const ForkSpec *fork, GError **err);

// Fetches and calibrates async-profiler. The first profiled fork does this by itself; call it to fail early.
// Fails with REMOTE_ERROR_PROFILER.
bool workspace_prepare_profiler(Workspace *workspace, GError **err);

// One throwaway iteration of benches[i] in trees[i], so that it loads its data; skipped where an earlier run has done
// it. Logs go to preload-<tree>.log. Fails with REMOTE_ERROR_FORK or _HUNG.
bool workspace_preload(Workspace *workspace, const Tree *const *trees, const BenchCase *const *benches, size_t count,
                       bool together, double seconds, GError **err);

// The content of jvm.json: the JVM's name and inlining limits, under the flags that this benchmark gets.
// Fails with REMOTE_ERROR_JVM.
json_t *workspace_describe_jvm(Workspace *workspace, const BenchCase *bench, GError **err);

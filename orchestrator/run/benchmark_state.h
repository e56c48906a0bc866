// One benchmark while it is being measured.
#pragma once

#include "analysis/model/course.h"
#include "orchestrator/run/testbed.h"

typedef struct {
    Testbed *testbed; // borrowed, like the next two
    RunStore *store;
    const Row *row;

    char *label;
    const BenchCase *cases[2];
    Course course;
    Series triage[2], recheck[2], profiles[EVENT_NONE][2];
    bool abandoned[EVENT_NONE]; // an optional profile that could not be taken
    bool base_failed;           // before it had a single fork
    bool failed, diagnosed, proved;
    double last_seconds[2]; // how long its last scoring fork and its last profiled fork took; 0 before the first
} BenchmarkState;

// For a chosen row, with the forks that an earlier attempt left. What that attempt had not finished on another host is
// set aside, so that no comparison mixes two hosts.
BenchmarkState *state_open(Testbed *testbed, RunStore *store, const Row *row, GError **err);
void state_free(BenchmarkState *state);

// Stores the description of each side's JVM. Fails with REMOTE_ERROR_JVM if it refuses the benchmark's options.
bool state_describe_jvms(const BenchmarkState *state, GError **err);

Standing state_standing(const BenchmarkState *state);

// How long a fork of it is likely to take.
double state_fork_seconds(const BenchmarkState *state, bool profiled);

// The warm-up that its forks have now.
ForkPhase state_warmup(const BenchmarkState *state);

// What differs from fork to fork.
typedef struct {
    const Build *build;
    const BenchCase *bench;
    const char *const *class_path, *const *jvm_args; // may be NULL
    Event event;                                     // EVENT_NONE for no profiler
    bool scoring;                                    // with the shortened measurement
} SampleSpec;

// A fork of one side as it is: a scoring one for EVENT_NONE, else a profiled one.
SampleSpec state_plain_spec(const BenchmarkState *state, Arm side, Event event);

// Runs one more fork of the series, unless it would pass a limit.
bool state_fork(BenchmarkState *state, const SampleSpec *spec, Series *series, GError **err);

// Sets the series aside whole if they are not `finished` and one is another host's, and then sets `foreign`, which may
// be NULL. Otherwise it sets aside only what follows a damaged fork.
bool state_tidy(const BenchmarkState *state, Series *series, size_t count, bool finished, bool *foreign, GError **err);

// Whether the error is the measured code's own, so that the run can go on with something else.
bool error_is_the_benchmarks(const GError *error);

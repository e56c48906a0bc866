// One benchmark while it is being measured.
#pragma once

#include "orchestrator/run/run.h"

typedef struct {
    Benchmark *benchmark;
    char *label;
    char *place; // its folder, from the top of the run folder
    double flagged;
    bool improved_elsewhere;
    const BenchCase *cases[2];
    Series triage[2], profiles[EVENT_NONE][2];
    bool abandoned[EVENT_NONE]; // an optional profile that could not be taken
    bool failed, diagnosed, proved;
    double last_seconds[2]; // how long its last scoring fork and its last profiled fork took; 0 before the first
} Item;

// From an entry of choose_benchmarks, with the forks that an earlier attempt left. What that attempt had not finished
// on another host is set aside, so that no comparison mixes two hosts.
Item *item_open(Run *run, const json_t *entry, GError **err);
void item_free(Item *item);

// Writes each side's jvm.json. Fails with REMOTE_ERROR_JVM if the JVM refuses the benchmark's options.
bool item_describe_jvms(Run *run, const Item *item, GError **err);

Standing item_standing(const Run *run, const Item *item);

// How long a fork of it is likely to take.
double item_fork_seconds(const Run *run, const Item *item, bool profiled);

// What differs from fork to fork.
typedef struct {
    const Build *build;
    const BenchCase *bench;
    const char *const *class_path, *const *jvm_args; // may be NULL
    Event event;                                     // EVENT_NONE for no profiler
    bool scoring;                                    // with the shortened measurement
} ForkWish;

// Runs one more fork of the series, unless it would pass a limit.
bool item_fork(Run *run, Item *item, const ForkWish *wish, Series *series, GError **err);

// Whether the error is the measured code's own, so that the run can go on with something else.
bool item_error_is_local(const GError *error);

// Moves forks that must no longer count to set-aside/ in the run folder.
bool item_set_aside(const Run *run, Series *series, size_t from, GError **err);

// JMH's command line for one fork.
#pragma once

#include "remote/workspace/fork.h"

enum { JMH_TIMEOUT_SECONDS = 600 }; // with no annotation

// Paths on the host.
typedef struct {
    const char *java;
    const char *output;       // a folder, for result.json and profile/
    const char *lock_folder;  // JMH runs only one at a time among those that share it
    const char *profiler;     // the library, if the fork has an event
    const char *own_profiler; // the folder of our class that runs it; NULL for JMH's
    const char *heap_dump;    // a file, if the fork wants one
} CommandPaths;

// `java_args`, which may be NULL, are the configured options for the measured JVM.
GStrv command_for_fork(const ForkSpec *fork, const GPtrArray *java_args, const CommandPaths *paths);

// For how long the host's speed is read, from the first measured iteration on; 0 for not at all.
double command_gauged_seconds(const ForkSpec *fork);

// The fork's deadline in seconds: its own, or one that allows for slow iterations and a long set-up.
double command_deadline(const ForkSpec *fork);

// Whether JMH's own profiler could not make the folder that it names after the benchmark and its parameters.
bool command_has_long_name(const ForkSpec *fork);

const Benchmark *command_benchmark(const ForkSpec *fork);

// The line with which a shell would run it in that folder. The caller frees it.
char *command_line_in(const char *folder, GStrv command);

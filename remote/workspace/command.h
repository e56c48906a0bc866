// JMH's command line for one fork.
#pragma once

#include "remote/workspace/fork.h"

// Paths on the host.
typedef struct {
    const char *java;
    const char *output;      // a folder, for result.json and profile/
    const char *lock_folder; // JMH runs only one at a time among those that share it
    const char *profiler;    // the library, if the fork has an event
    const char *heap_dump;   // a file, if the fork wants one
} CommandPaths;

// `java_args`, which may be NULL, are the configured options for the measured JVM.
GStrv command_for_fork(const ForkSpec *fork, const GPtrArray *java_args, const CommandPaths *paths);

// The fork's deadline in seconds: its own, or one that allows for slow iterations and a long set-up.
double command_deadline(const ForkSpec *fork);

const Benchmark *command_benchmark(const ForkSpec *fork);

// The line with which a shell would run it in that folder. The caller frees it.
char *command_line_in(const char *folder, GStrv command);

// How often async-profiler is asked to sample, and how often it really does.
#pragma once

#include "remote/workspace/fork.h"

// Nanoseconds; 0 for an event that is not timed.
gint64 profiler_asked_interval(const ForkSpec *fork);

// Sets `interval` likewise, once the library is on the host. Without perf events, cpu samples come no more often than
// the kernel's tick, whatever was asked for. Fails with REMOTE_ERROR_PROFILER.
bool profiler_real_interval(Workspace *workspace, const ForkSpec *fork, gint64 *interval, GError **err);

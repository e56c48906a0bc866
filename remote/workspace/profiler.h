// Putting async-profiler on the host, how often it is asked to sample, and how often it really does.
#pragma once

#include "remote/workspace/fork.h"

// Tries to put the library on the host while builds run. If it cannot be had, that is left for its first use to report.
bool profiler_prefetch(Workspace *workspace, GError **err);

// Nanoseconds; 0 for an event that is not timed.
gint64 profiler_asked_interval(const ForkSpec *fork);

// Sets `interval` likewise, once the library is on the host. Without perf events, cpu samples come no more often than
// the kernel's tick, whatever was asked for. Fails with REMOTE_ERROR_PROFILER.
bool profiler_real_interval(Workspace *workspace, const ForkSpec *fork, gint64 *interval, GError **err);

// From now on, forks reach the profiler through templates/host/Profiler.java, which is compiled against that tree's
// JMH. Fails with REMOTE_ERROR_PROFILER.
bool profiler_use_own(Workspace *workspace, const Tree *tree, GError **err);

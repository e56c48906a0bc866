// A sample's settings, as the shell script that templates/host/scenario.sh reads.
#pragma once

#include "remote/scenario/scenario.h"

enum { ALLOCATION_BYTES = 256 << 10 }; // between two samples of the profiler

// Fails with REMOTE_ERROR_JAR if a patched jar lies outside the tree.
GBytes *plan_write(const Workspace *workspace, const SampleOrder *order, const char *attacher, GError **err);

// The seconds after which the sample is killed.
double plan_deadline(const SampleOrder *order);

// The commands, for people. The caller frees it.
char *plan_describe(const Scenario *scenario);

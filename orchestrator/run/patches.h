// What experiments undid, as patches. One that would show a secret is NULL, like one that would be empty.
#pragma once

#include "orchestrator/run/sources.h"

// Sets the experiment's `patch`, `dependency_patch` and `commit`.
void patches_describe(const ChangedSource *source, Experiment *experiment);

// One patch on head for all those of the experiments that have one. The caller frees it.
char *patches_together(const ChangedSource *source, const GPtrArray *experiments);

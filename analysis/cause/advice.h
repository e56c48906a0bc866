// Advice that follows from what was seen. Where nothing specific does, there is none: these return NULL.
#pragma once

#include "analysis/cause/hot_path.h"

// For a path that runs into a part of the JDK which is known to be costly, and to have a remedy.
const char *advice_on_path(const HotPath *path);

// `proved` is the place that an experiment confirmed, or NULL.
const char *advice_on_dependency(Pool *pool, const CodeDependency *dependency, const CodePlace *proved);

// What stands for a scenario's slowdown. Its score, such as a percentile, is no sum of costs; a request's time is.
#pragma once

#include "analysis/cause/comparison.h"

// Sets the comparison's `time`, `slowdown` and `waits`, once its attributions are there.
void service_time_set(Comparison *comparison);

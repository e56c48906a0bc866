// What the score cannot show: costs in fixtures, in the warm-up and on threads that nothing waits for, and work that
// has vanished.
#pragma once

#include "analysis/cause/comparison.h"
#include "analysis/model/course.h"

// Fills the comparison's concerns. `course` is NULL for stored results.
void concerns_find(Comparison *comparison, const Course *course);

// Costs that grew where the score cannot see them: in fixtures, and on threads that nothing waits for.
#pragma once

#include "analysis/cause/comparison.h"

// Fills the comparison's concerns from its CPU profiles, if it has any.
void concerns_find(Comparison *comparison);

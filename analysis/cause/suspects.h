// Where to look next: the order in which experiments should try the changed classes.
#pragma once

#include "analysis/cause/comparison.h"
#include "analysis/cause/method_costs.h"

// Fills the diagnosis's suspects and moves. `costs` is of the main cost table, or NULL.
void suspects_rank(Comparison *comparison, const MethodCosts *costs, Diagnosis *diagnosis);

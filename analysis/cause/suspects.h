// Where to look next: the order in which experiments should try the changed classes.
#pragma once

#include "analysis/cause/comparison.h"
#include "analysis/cause/method_costs.h"

// Diagnosis.suspects. `costs` is of the main cost table, or NULL.
json_t *suspects_rank(Comparison *comparison, const MethodCosts *costs);

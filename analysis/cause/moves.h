// Cost that merely moved between two edited methods is no cause.
#pragma once

#include "analysis/cause/attribution.h"

// A new attribution in which, where one edited method stopped doing what another began to do, base's cost of that work
// is the second's. `code` may be NULL.
Attribution *moves_attribute(const CostTable *table, Buckets buckets, const CodeDiff *code, DependencyView view);

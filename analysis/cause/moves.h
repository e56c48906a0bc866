// Cost that merely moved between two edited methods is no cause.
#pragma once

#include "analysis/cause/attribution.h"

// Where one edited method stopped doing what another began to do, gives base's cost of that work to the second.
void moves_settle(Attribution *attribution, const CodeDiff *code);

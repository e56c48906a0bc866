// What to say of a slowdown that no rule explains.
#pragma once

#include "analysis/cause/comparison.h"

// An `unexplained` cause for what the comparison's causes leave over: the evidence, and no culprit.
Candidate unexplained_candidate(const Comparison *comparison);

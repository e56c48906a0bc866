// The most that a cause may claim: what its method gained, with all that it calls.
#pragma once

#include "analysis/cause/comparison.h"

// The growth of the stacks through the candidate's edit and through `owner`, where its cost was sampled. A method that
// came with the edit and is called from unchanged code took the place of something there, so that caller counts too.
Growth inclusive_growth(const Comparison *comparison, const Candidate *candidate, const Symbol *owner);

// Where to look next: the order in which experiments should try the changed classes, and what to say of a slowdown
// that no rule explains.
#pragma once

#include "analysis/cause/costs.h"
#include "analysis/cause/dossier.h"

// Diagnosis.suspects. `costs` is of the main ledger, or NULL.
json_t *suspects_rank(Dossier *dossier, const Costs *costs);

// An `unexplained` cause for what the dossier's causes leave over: the evidence, and no culprit.
Lead suspects_unexplained(const Dossier *dossier);

// Where to look next: the order in which experiments should try the changed classes.
#pragma once

#include "analysis/cause/costs.h"
#include "analysis/cause/dossier.h"

// Diagnosis.suspects. `costs` is of the main ledger, or NULL.
json_t *suspects_rank(Dossier *dossier, const Costs *costs);

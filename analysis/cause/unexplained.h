// What to say of a slowdown that no rule explains.
#pragma once

#include "analysis/cause/dossier.h"

// An `unexplained` cause for what the dossier's causes leave over: the evidence, and no culprit.
Lead unexplained_lead(const Dossier *dossier);

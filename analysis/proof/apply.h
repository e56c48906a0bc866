// What the experiments make of a diagnosis.
#pragma once

#include "analysis/bytecode/code.h"
#include "analysis/model/diagnosis.h"

// Gives each cause the experiment that tested it. Confirmed causes come first, and refuted ones last; what only an
// experiment found becomes a cause of its own. `code` may be NULL. The experiments must outlive the diagnosis.
void apply_experiments(Diagnosis *diagnosis, const CodeDiff *code, const GPtrArray *experiments,
                       const Findings *findings);

// What the experiments make of a diagnosis.
#pragma once

#include "orchestrator/store/experiments.h"

// Adds `experiments` to the benchmark's object, and a `proof` to each cause. Confirmed causes come first, and refuted
// ones last; what only an experiment found becomes a cause of its own. `suspects` is the diagnosis's.
void causes_apply_experiments(json_t *benchmark, const json_t *suspects, const Stored *stored, const char *place);

// The files that a scenario's samples have beyond a fork's. `folder` is the scenario's.
#pragma once

#include "analysis/scenario/conclusion.h"
#include "orchestrator/store/store.h"

// Where that side's sample of memory is, or will be. The caller frees it.
char *store_memory_folder(const RunStore *store, const char *folder, Arm side);

// All but its `side`. What is damaged is left out. The caller clears it.
ScenarioSide store_scenario_side(const RunStore *store, const char *folder, Arm side);

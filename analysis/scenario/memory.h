// The live heap of both sides, by class and by where it was allocated.
#pragma once

#include "analysis/scenario/conclusion.h"

// The `memory` of report.json, or null without both sides' samples. Growth is added to the diagnosis as a concern.
json_t *memory_compare(const ScenarioSide sides[2], const CodeDiff *code, Diagnosis *diagnosis);

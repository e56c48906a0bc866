// What a scenario's report has beyond a benchmark's: latency, throughput, pauses, metrics, waiting and memory.
#pragma once

#include "analysis/scenario/conclusion.h"

// Adds the scenario's concerns and notes to the diagnosis, and returns the `scenario` of report.json.
json_t *scenario_conclude(const ScenarioSide sides[2], const CodeDiff *code, const TriageRule *rule,
                          Diagnosis *diagnosis);

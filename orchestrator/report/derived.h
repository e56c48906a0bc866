// What the report says of a scaling ratio or a load time, which have samples and a verdict but no profiles.
#pragma once

#include "analysis/model/diagnosis.h"
#include "orchestrator/store/store.h"

// For a chosen row. It is the caller's; NULL before the first pair of samples.
Diagnosis *derived_diagnosis(RunStore *store, const Row *row);

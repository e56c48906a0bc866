// What the parts of a scenario's report share.
#pragma once

#include "analysis/scenario/sample.h"
#include "analysis/scenario/tally.h"

// One side's samples. It owns all but `side`.
typedef struct {
    const Side *side;
    GPtrArray *scored;     // ServiceSample: those of triage
    ServiceSample *memory; // NULL if none was taken
    Profile *live;         // where that one's live objects were allocated, in bytes; may be NULL
    char *dumps;           // the folder of its heap dumps, from the top of the run folder
} ScenarioSide;

void scenario_side_clear(ScenarioSide *side);

// {"base", "head"}, and with a name {"name", "base", "head"}.
json_t *conclusion_sides(const char *name, Sides sides);

// Adds a concern. `culprit`, which may be NULL, is named if it was edited, and `predicate` then follows its name;
// else `sentence` stands alone.
Cause *conclusion_add_concern(Diagnosis *diagnosis, Category category, const Share *culprit, const char *predicate,
                              const char *sentence);

// A benchmark's experiments, as the journal and the fork folders hold them.
#pragma once

#include "analysis/bytecode/units.h"
#include "analysis/stats/proof.h"
#include "orchestrator/store/stored.h"

typedef struct {
    // The journal's `experiment` entries with this number, merged:
    //   kind: "restore" (with `units`), "inline" (`method`, `flags`) or "commit" (`commit`)
    //   experiment: what is tested, in words;  share: how much of the slowdown it is claimed to undo
    //   checked: it passed its check;  not_run: why it could not be measured
    json_t *record;
    char *place;
    Series arms[ARM_COUNT];
    Proof proof;
} Experiment;

// Returns Experiment *, in order of their numbers, which start at 1. `place` is the benchmark's.
GPtrArray *experiments_load(const Stored *stored, const json_t *entries, const char *place);

// Brings `proof` up to date with the record and the forks.
void experiment_judge(Experiment *experiment, const Config *config);

bool experiment_is(const Experiment *experiment, const char *kind);
bool experiment_restores(const Experiment *experiment, const CodeUnit *unit);

// The units that it restores; the caller frees the array. `code` may be NULL.
GPtrArray *experiment_units(const Experiment *experiment, const CodeDiff *code);

// The first whose record has that value under `key`, or NULL.
const Experiment *experiments_find(const GPtrArray *experiments, const char *key, const char *value);

// How a record's `units` names one.
json_t *experiments_unit_to_json(const CodeUnit *unit);

// The unit that a cause of the report blames, or NULL. `code` may be NULL.
const CodeUnit *experiments_unit_of(const CodeDiff *code, const json_t *cause);

// {experiment, outcome, recovered, interval, reason}, as in report.json.
json_t *experiment_to_json(const Experiment *experiment);

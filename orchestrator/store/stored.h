// A run folder, opened for analysis. docs/architecture.md lists its files and the journal's events.
#pragma once

#include "analysis/bytecode/code.h"
#include "analysis/stats/schedule.h"
#include "orchestrator/config/config.h"
#include "orchestrator/load/analyse.h"
#include "orchestrator/store/series.h"

#define STORED_SETTINGS "settings.json"
#define STORED_FILTERS "filters.txt"

typedef struct {
    char *folder;
    json_t *entries; // the journal, as it was when the folder was opened
    Config *config;
    Filters *filters;
    CodeDiff *code;      // NULL if the classes were not fetched
    GPtrArray *warnings; // char *: about damaged files
} Stored;

Stored *stored_open(const char *folder, GError **err);
void stored_free(Stored *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stored, stored_free)

// `place` is a benchmark's or an experiment's folder, from the top of the run folder.
Series stored_series(const Stored *stored, const char *place, Arm arm, const char *kind);

// The diagnosis of the benchmark in `place`, under the run's own settings and its sequential verdict.
Analysis *stored_analyse(const Stored *stored, const char *place, GError **err);

// The journal's entry that says what the run compares. Fails with RUN_ERROR_FOLDER if it is missing or damaged.
const json_t *stored_subject(const Stored *stored, GError **err);

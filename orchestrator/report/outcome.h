// A run's report, made from its folder alone: `run` and `report` give the same.
#pragma once

#include "analysis/json.h"

typedef struct {
    json_t *report; // report.json
    json_t *graphs; // flame data or null, for each of its benchmarks
} Outcome;

// Fails only if the folder holds no run; a damaged measurement costs its own evidence.
Outcome *outcome_load(const char *folder, GError **err);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

// Sets the report's `status` and `error`; NULL is "complete".
void outcome_set_status(json_t *report, const GError *error);

// Appends the sentences of `from` that `to` lacks.
void outcome_add_sentences(json_t *to, const json_t *from);

// Prints the report on stdout, and gives it to GitHub Actions if that is where we run. `error` is what the command ends
// with, and sets the status that scripts see. It and `folder` may be NULL.
void outcome_show(const Outcome *outcome, const char *folder, const GError *error);

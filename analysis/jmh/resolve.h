// From a name in a comment to exactly what JMH should run.
#pragma once

#include "analysis/jmh/catalogue.h"

// What the configuration says about the row's suite. Any member may be NULL.
typedef struct {
    const GRegex *match;   // only benchmarks whose full name it matches
    const json_t *params;  // {"translatorEnabled": "true"}: for parameters that the row leaves out
    const json_t *aliases; // {"on": {"translatorEnabled": "true"}}: what `name [on]` stands for
} ResolveHints;

// Returns Benchmark *, at least one, each with a full name, a mode and all its parameters; benchlist_find gives its
// settings. `hints` may be NULL.
//
// - The row's name may be the end of the full one, and may carry bare values: "pack[64]", "hop [on]". Each must be an
//   alias, or a value of exactly one parameter (on and off also stand for true and false).
// - A value that the annotation does not list is kept, since the bot may have run with -p.
// - A parameter that neither the row nor the hints give stands for all its values, so one row may give several
//   benchmarks: measuring tells which of them regressed. So does a mode, when the row has none.
// - A name that several classes share is never guessed.
//
// Fails with ANALYSIS_ERROR_INPUT (unknown; names the nearest) or ANALYSIS_ERROR_AMBIGUOUS (names the candidates).
GPtrArray *resolve_row(const Benchmark *row, Catalogue *catalogue, const ResolveHints *hints, GError **err);

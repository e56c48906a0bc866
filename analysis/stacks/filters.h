// The patterns that sort stacks into buckets. templates/filters.txt holds the defaults and explains the format.
#pragma once

#include "analysis/stacks/profile.h"

typedef struct Filters Filters;

// `text` is a pattern file, or NULL for the defaults. `background`, which may be NULL, holds the strings of
// `profile.background`. Fails with ANALYSIS_ERROR_INPUT, naming the line; never for a NULL `text`.
Filters *filters_new(const char *text, const GPtrArray *background, GError **err);
void filters_free(Filters *filters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filters, filters_free)

// The pattern file that gives the same filters, to be saved with a run.
const char *filters_text(const Filters *filters);

// Sets each stack's bucket, each name's `project`, and `from_jmh`. Several threads may share the filters.
void filters_apply(const Filters *filters, Profile *profile);

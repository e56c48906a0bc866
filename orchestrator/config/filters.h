// The stack filters that a configuration asks for.
#pragma once

#include "analysis/stacks/filters.h"
#include "orchestrator/config/config.h"

// `profile.filters`, a path from `root`, or else the defaults; with `profile.background` added. Errors name the key.
Filters *config_filters(const Config *config, const char *root, GError **err);

// Those of a pattern file or its content, or for NULL the defaults, with `background` as filters_new takes it.
// Errors name the file.
Filters *filters_load(const char *path, const GPtrArray *background, GError **err);
Filters *filters_decode(GBytes *content, const char *origin, const GPtrArray *background, GError **err);

// The stack filters that a configuration asks for.
#pragma once

#include "analysis/stacks/filters.h"
#include "orchestrator/config/config.h"

// `profile.filters`, a path from `root`, or else the defaults; with `profile.background` added. Errors name the key.
Filters *config_filters(const Config *config, const char *root, GError **err);

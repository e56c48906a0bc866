#pragma once

#include "analysis/stacks/collapsed.h"

// Reads a whole text of collapsed stacks.
Profile *collapsed_parse(const char *text, size_t size, const Filters *filters, GError **err);

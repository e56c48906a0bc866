// Where requests wait, by the wall-clock profiles, and the waiting for work that is left out of that.
#pragma once

#include "analysis/scenario/conclusion.h"

// The `waiting` of report.json, or null without both sides' profiles.
json_t *waiting_rank(const Side *base, const Side *head, const CodeDiff *code);

// JFR recordings, through async-profiler's converter. It needs `java`, and Maven the first time.
#pragma once

#include "orchestrator/input.h"

// Turns an INPUT_JFR into an INPUT_PROFILE of the same name, with thread names and frame types as a run records them.
// `event` is "cpu", "wall", "alloc", "live" or "lock"; NULL takes the first of these that the recording holds.
// `found`, which may be NULL, gets the event (static). Counts are samples, but bytes for alloc and live, and
// nanoseconds for lock. Fails with ANALYSIS_ERROR_EMPTY if there is no such event, or RUN_ERROR_USAGE for a bad name.
Input *jfr_convert(Input *recording, const char *event, const char **found, GError **err);

// Writes the converter's heat map of a recording, a page of its own, to `path`. `event` is one that jfr_convert found.
bool jfr_heat_map(Input *recording, const char *event, const char *path, GError **err);

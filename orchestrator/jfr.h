// JFR recordings, through async-profiler's converter. It needs `java`, and Maven the first time.
#pragma once

#include "orchestrator/input.h"

extern const char *const JFR_EVENTS[]; // "cpu", "wall", "alloc", "live", "lock", NULL

// What the counts of an event's stacks are: "samples", "bytes" or "nanoseconds".
const char *jfr_unit(const char *event);

// Checks for Java and fetches the converter, so that nothing is recorded that could not be read.
bool jfr_prepare(GError **err);

typedef struct Recording Recording;

// Reads the rest of an INPUT_JFR. All the errors of a recording name its input.
Recording *jfr_open(Input *input, GError **err);
void jfr_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, jfr_free)

// Whether the program marked any span through async-profiler's Span API.
bool jfr_has_spans(const Recording *recording);

// The collapsed stacks of one of JFR_EVENTS, with thread names and frame types as a run records them; INPUT_EMPTY if it
// has none. With `spans`, which needs a JDK, they have the frames that labels_take_from_frames reads.
Input *jfr_stacks(const Recording *recording, const char *event, bool spans, GError **err);

// The same with source lines, for an event that a user typed or for NULL the first that it holds; `found` gets that.
// Fails with ANALYSIS_ERROR_EMPTY if there is no such event, or RUN_ERROR_USAGE for a bad name.
Input *jfr_first_stacks(const Recording *recording, const char *event, bool spans, const char **found, GError **err);

// Writes the converter's heat map of a recording, a page of its own, to `path`. `event` is one that was found in it.
bool jfr_heat_map(Input *input, const char *event, const char *path, GError **err);

// What a window found besides its samples: the states of threads, deadlocks, and notes.
#pragma once

#include "analysis/text/phrase.h"
#include "orchestrator/profiles/folder.h"

// Adds a JVM's thread dump, and if it is the `last` one, its deadlocks. Fails with RUN_ERROR_STORAGE.
bool findings_add_dump(Window *window, GBytes *text, bool last, GError **err);

// The `deadlocks` and `notes` of an object as lines for a terminal; empty if it has none.
const char *findings_text(Pool *pool, const json_t *findings);

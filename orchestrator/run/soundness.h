// Checking a patched build before believing it: it must load what was patched, link, and skip no work.
#pragma once

#include "orchestrator/run/variant.h"

// Runs an unscored fork of the patched arm. As VariantOps.check.
bool soundness_check(ActiveExperiment *active, char **not_run, GError **err);

// Runs such a fork of head, and returns the set of the entries of the classes that it loaded.
GHashTable *soundness_loaded_classes(BenchmarkState *state, GError **err);

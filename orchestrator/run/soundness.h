// Checking a patched build before believing it: it must load what was patched, link, and skip no work.
#pragma once

#include "orchestrator/run/variant.h"

// Runs an unscored fork of the patched arm, in which `units` were changed. As VariantOps.check.
bool soundness_check(ActiveExperiment *active, const GPtrArray *units, char **not_run, GError **err);

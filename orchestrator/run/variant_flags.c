// Head, with JVM flags that force the JIT's hand.
#include "orchestrator/run/variant.h"

static bool prepare(ActiveExperiment *active, G_GNUC_UNUSED char **not_run, GError **err) {
    active->arms[ARM_PATCHED].jvm_args = (const char *const *)active->experiment->variant.flags;
    active->arms[ARM_PATCHED].build = &active->build;
    return testbed_copy_head(active->state->testbed, NULL, NULL, &active->build, err);
}

const VariantOps FLAGS_VARIANT = {.prepare = prepare};

// Head, with JVM flags that force the JIT's hand.
#include "orchestrator/run/variant.h"

static bool prepare(ActiveExperiment *active, G_GNUC_UNUSED char **not_run, G_GNUC_UNUSED GError **err) {
    active->patched.jvm_args = (const char *const *)active->experiment->variant.flags;
    return true;
}

const VariantOps FLAGS_VARIANT = {.prepare = prepare};

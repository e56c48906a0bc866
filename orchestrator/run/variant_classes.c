// Copies of head's jars, in which some classes, resources or dependencies are as on base.
#include "analysis/proof/claims.h"
#include "orchestrator/run/soundness.h"

static GPtrArray *units_of(const ActiveExperiment *active) {
    return variant_units(&active->experiment->variant, active->state->store->code);
}

static bool prepare(ActiveExperiment *active, G_GNUC_UNUSED char **not_run, GError **err) {
    const BenchmarkState *state = active->state;
    const Build *builds = state->testbed->builds;
    g_autoptr(GPtrArray) units = units_of(active);
    active->class_path =
        classes_patch(builds[ARM_BASE].jars, builds[ARM_HEAD].jars, state->store->code, units, "proof", err);
    active->patched.class_path = (const char *const *)active->class_path;
    for (guint i = 0; i < units->len; i++)
        if (((const CodeUnit *)units->pdata[i])->is_benchmark) // its annotations go back too
            active->patched.bench = state->cases[ARM_BASE];
    return active->class_path;
}

static bool check(ActiveExperiment *active, char **not_run, GError **err) {
    g_autoptr(GPtrArray) units = units_of(active);
    return soundness_check(active, units, not_run, err);
}

static bool release(ActiveExperiment *active, GError **err) {
    return !active->class_path || classes_remove_patches(active->state->testbed->builds[ARM_HEAD].jars, err);
}

const VariantOps CLASSES_VARIANT = {prepare, check, release};

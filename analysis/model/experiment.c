#include "analysis/model/experiment.h"

#include <math.h>

static void unit_name_clear(void *unit) {
    g_free(((UnitName *)unit)->name);
    g_free(((UnitName *)unit)->entry);
}

Variant variant_of_edits(void) {
    Variant variant = {VARIANT_EDITS, .hunks = hunks_new(), .units = g_array_new(FALSE, FALSE, sizeof(UnitName))};
    g_array_set_clear_func(variant.units, unit_name_clear);
    return variant;
}

void variant_add_unit(Variant *variant, const char *name, const char *entry) {
    UnitName unit = {g_strdup(name), g_strdup(entry)};
    g_array_append_val(variant->units, unit);
}

void variant_add_edits(Variant *variant, const Variant *other) {
    for (guint i = 0; other->kind == VARIANT_EDITS && i < other->hunks->len; i++)
        hunks_add(variant->hunks, &g_array_index(other->hunks, Hunk, i));
    for (guint i = 0; other->kind == VARIANT_EDITS && i < other->units->len; i++)
        variant_add_unit(variant, g_array_index(other->units, UnitName, i).name,
                         g_array_index(other->units, UnitName, i).entry);
}

Variant variant_copy_edits(const Variant *variant) {
    Variant copy = variant_of_edits();
    variant_add_edits(&copy, variant);
    return copy;
}

static bool unit_name_equal(const UnitName *a, const UnitName *b) {
    return g_strcmp0(a->name, b->name) == 0 && g_strcmp0(a->entry, b->entry) == 0;
}

void variant_subtract(Variant *variant, const Variant *other) {
    for (guint n = 0; n < other->hunks->len; n++)
        for (guint i = variant->hunks->len; i-- > 0;)
            if (hunk_equal(&g_array_index(variant->hunks, Hunk, i), &g_array_index(other->hunks, Hunk, n)))
                g_array_remove_index(variant->hunks, i);
    for (guint n = 0; n < other->units->len; n++)
        for (guint i = variant->units->len; i-- > 0;)
            if (unit_name_equal(&g_array_index(variant->units, UnitName, i), &g_array_index(other->units, UnitName, n)))
                g_array_remove_index(variant->units, i);
}

guint variant_size(const Variant *variant) {
    return variant->kind == VARIANT_EDITS ? variant->hunks->len + variant->units->len : 0;
}

void variant_clear(Variant *variant) {
    if (variant->kind == VARIANT_EDITS) {
        g_array_unref(variant->hunks);
        g_array_unref(variant->units);
    } else if (variant->kind == VARIANT_FLAGS) {
        g_free(variant->method);
        g_strfreev(variant->flags);
    } else {
        g_free(variant->commit);
    }
}

Experiment *experiment_new(Variant variant, char *description, double share) {
    Experiment *experiment = g_new(Experiment, 1);
    *experiment = (Experiment){.variant = variant, .description = description, .share = share};
    return experiment;
}

void experiment_free(Experiment *experiment) {
    if (!experiment)
        return;
    variant_clear(&experiment->variant);
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        series_clear(&experiment->arms[arm]);
    g_free(experiment->description);
    g_free(experiment->not_run);
    g_free(experiment->patch);
    g_free(experiment->dependency_patch);
    g_free(experiment->commit);
    g_free(experiment);
}

void experiment_judge(Experiment *experiment) {
    if (experiment->not_run) {
        experiment->proof =
            (Proof){.final = true, .recovered = NAN, .low = NAN, .high = NAN, .reason = experiment->not_run};
        return;
    }
    size_t rounds = MIN(series_pairs(experiment->arms), series_count(&experiment->arms[ARM_PATCHED]));
    g_autofree double *times = series_corrected_times(experiment->arms, ARM_COUNT, rounds, &experiment->host);
    experiment->proof =
        proof_judge(&(Rounds){times + ARM_BASE * rounds, times + ARM_HEAD * rounds, times + ARM_PATCHED * rounds,
                              rounds, experiment->max_rounds, experiment->share});
}

const Experiment *experiment_forcing(const GPtrArray *experiments, const char *method) {
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];
        if (experiment->variant.kind == VARIANT_FLAGS && g_strcmp0(experiment->variant.method, method) == 0)
            return experiment;
    }
    return NULL;
}

const Experiment *experiment_at_commit(const GPtrArray *experiments, const char *commit) {
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];
        if (experiment->variant.kind == VARIANT_COMMIT && g_strcmp0(experiment->variant.commit, commit) == 0)
            return experiment;
    }
    return NULL;
}

void findings_clear(Findings *findings) {
    g_clear_pointer(&findings->guilty, g_ptr_array_unref);
    g_clear_pointer(&findings->unfinished, g_ptr_array_unref);
    g_clear_pointer(&findings->commits, g_strfreev);
}

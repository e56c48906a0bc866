// Copies of head's jars, in which some hunks are undone, and some classes, resources or dependencies are base's.
#include "analysis/proof/claims.h"
#include "orchestrator/run/harness.h"
#include "orchestrator/run/soundness.h"

// `entries` may be NULL.
static bool patch_arm(ActiveExperiment *active, Arm arm, const GPtrArray *units, GHashTable *entries, GError **err) {
    const Build *builds = active->state->testbed->builds;
    JarPatch patch = {units, entries, code_release(active->undoer->pieces->code), arm == ARM_HEAD ? "control" : "proof",
                      harness_of(active->state)->patches_in_place ? workspace_scratch(active->state->testbed->workspace)
                                                                  : NULL};
    active->class_paths[arm] = classes_patch(builds[ARM_BASE].jars, builds[ARM_HEAD].jars, &patch, err);
    active->arms[arm].class_path = (const char *const *)active->class_paths[arm];
    return active->class_paths[arm];
}

// A class that is only removed is missed by nothing that a log would show.
static GPtrArray *replaced_entries(const GPtrArray *units, GHashTable *entries) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < units->len; i++)
        if (!((const CodeUnit *)units->pdata[i])->is_new)
            g_ptr_array_extend(paths, ((const CodeUnit *)units->pdata[i])->entries, (GCopyFunc)(void *)g_strdup, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, entries);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        if (bytes)
            g_ptr_array_add(paths, g_strdup(path));
    return paths;
}

// A resumed run may come upon an experiment inside a dependency before it has opened that.
static bool open_dependencies(Undoer *undoer, const Variant *variant, GError **err) {
    const char *name;
    while ((name = variant_closed_dependency(variant, undoer->pieces->code)))
        if (!undoer_open(undoer, name, err))
            return false;
    return true;
}

static bool prepare(ActiveExperiment *active, char **not_run, GError **err) {
    Undoer *undoer = active->undoer;
    const Variant *variant = &active->experiment->variant;
    if (!open_dependencies(undoer, variant, err))
        return false;
    g_auto(Undoing) undoing = undoing_of_variant(variant, undoer->pieces);
    const Recompiled *built = undoer_build(undoer, &undoing, err);
    if (built && (!built->entries || !strchr(undoing.all, '1')))
        *not_run = g_strdup("what it undoes can no longer be built");
    if (!built || *not_run)
        return built;
    g_autoptr(GPtrArray) units = variant_units(variant, undoer->pieces->code), none = g_ptr_array_new();
    active->replaced = replaced_entries(units, built->entries);
    active->arms[ARM_PATCHED].build = &active->build;
    for (guint i = 0; i < units->len; i++)
        if (((const CodeUnit *)units->pdata[i])->is_benchmark) // its annotations go back too
            active->arms[ARM_PATCHED].bench = active->state->cases[ARM_BASE];
    return patch_arm(active, ARM_PATCHED, units, built->entries, err) &&
           (!built->control || patch_arm(active, ARM_HEAD, none, built->control, err)) &&
           testbed_copy_head(active->state->testbed, active->arms[ARM_PATCHED].class_path, active->replaced,
                             &active->build, err);
}

static bool release(ActiveExperiment *active, GError **err) {
    return !active->class_paths[ARM_PATCHED] ||
           classes_remove_patches(active->state->testbed->builds[ARM_HEAD].jars, err);
}

const VariantOps EDITS_VARIANT = {prepare, soundness_check, release};

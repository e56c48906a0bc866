#include "orchestrator/store/experiments.h"

static const char *const KINDS[] = {
    [VARIANT_CLASSES] = "restore", [VARIANT_FLAGS] = "inline", [VARIANT_COMMIT] = "commit"};

static json_t *variant_to_json(const Variant *variant) {
    json_t *object = json_pack("{s:s}", "kind", KINDS[variant->kind]);
    if (variant->kind == VARIANT_CLASSES) {
        json_t *units = json_array();
        for (guint i = 0; i < variant->units->len; i++) {
            const UnitName *unit = &g_array_index(variant->units, UnitName, i);
            json_array_append_new(
                units, json_pack("{s:o, s:o}", "name", json_text(unit->name), "entry", json_text(unit->entry)));
        }
        json_object_set_new(object, "units", units);
    } else if (variant->kind == VARIANT_FLAGS) {
        json_object_set_new(object, "method", json_text(variant->method));
        json_object_set_new(object, "flags", json_words(variant->flags));
    } else {
        json_object_set_new(object, "commit", json_text(variant->commit));
    }
    return object;
}

// False for a kind that this release does not know, or one that lacks its part; the variant then restores nothing.
static bool variant_from_json(const json_t *object, Variant *variant) {
    const char *method = json_get_text(object, "method"), *commit = json_get_text(object, "commit");
    const json_t *flags = json_object_get(object, "flags"), *units = json_object_get(object, "units"), *unit;
    if (json_has_text(object, "kind", KINDS[VARIANT_FLAGS]) && method && json_array_size(flags) > 0) {
        *variant = (Variant){VARIANT_FLAGS, .method = g_strdup(method), .flags = json_get_words(object, "flags")};
        return true;
    }
    if (json_has_text(object, "kind", KINDS[VARIANT_COMMIT]) && commit) {
        *variant = (Variant){VARIANT_COMMIT, .commit = g_strdup(commit)};
        return true;
    }
    *variant = variant_of_classes();
    size_t i;
    json_array_foreach(json_has_text(object, "kind", KINDS[VARIANT_CLASSES]) ? units : NULL, i, unit)
        variant_add_unit(variant, json_get_text(unit, "name"), json_get_text(unit, "entry"));
    return variant->units->len > 0;
}

static char *folder_of(const char *benchmark, const Experiment *experiment) {
    return g_strdup_printf("%s/proof/%02u", benchmark, experiment->number);
}

static void append(const RunStore *store, const char *benchmark, GPtrArray *experiments, Experiment *experiment) {
    g_ptr_array_add(experiments, experiment);
    experiment->number = experiments->len;
    g_autofree char *folder = folder_of(benchmark, experiment);
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        experiment->arms[arm] = store_series(store, folder, arm, "fork");
    experiment_judge(experiment, store->config->proof.max_rounds);
}

static void set_not_run(const RunStore *store, Experiment *experiment, const char *reason) {
    g_free(experiment->not_run);
    experiment->not_run = g_strdup(reason);
    experiment_judge(experiment, store->config->proof.max_rounds);
}

// An experiment's first entry says what it is, and later ones how its check went.
static void read_entry(const RunStore *store, const char *folder, const json_t *entry, GPtrArray *experiments) {
    gint64 number = json_get_integer(entry, "number");
    if (number == experiments->len + 1) {
        Variant variant;
        bool known = variant_from_json(entry, &variant);
        Experiment *experiment =
            experiment_new(variant, g_strdup(json_get_text(entry, "experiment")), json_get_figure(entry, "share"));
        experiment->not_run =
            known ? NULL : g_strdup("the journal does not say what it changes in a way that is known");
        append(store, folder, experiments, experiment);
    }
    if (number < 1 || number > experiments->len)
        return;
    Experiment *experiment = experiments->pdata[number - 1];
    experiment->checked |= json_get_flag(entry, "checked");
    if (json_get_text(entry, "not_run"))
        set_not_run(store, experiment, json_get_text(entry, "not_run"));
}

static GPtrArray *experiments_of(RunStore *store, const char *folder) {
    GPtrArray *experiments = g_hash_table_lookup(store->experiments, folder);
    if (experiments)
        return experiments;
    experiments = g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);
    g_hash_table_insert(store->experiments, g_strdup(folder), experiments);
    size_t i;
    const json_t *entry;
    json_array_foreach(journal_entries(store->journal), i, entry)
        if (json_has_text(entry, "event", "experiment") && json_has_text(entry, "benchmark", folder))
            read_entry(store, folder, entry, experiments);
    return experiments;
}

const GPtrArray *store_experiments(RunStore *store, const char *folder) {
    return experiments_of(store, folder);
}

// Takes `fields`.
static bool record(RunStore *store, const char *folder, const Experiment *experiment, json_t *fields, GError **err) {
    json_object_update_new(fields, json_pack("{s:s, s:i}", "benchmark", folder, "number", experiment->number));
    return journal_add(store->journal, "experiment", fields, err);
}

bool store_add_experiment(RunStore *store, const char *folder, Experiment *experiment, GError **err) {
    append(store, folder, experiments_of(store, folder), experiment);
    json_t *fields = variant_to_json(&experiment->variant);
    json_object_set_new(fields, "experiment", json_text(experiment->description));
    json_object_set_new(fields, "share", json_figure(experiment->share));
    return record(store, folder, experiment, fields, err);
}

bool store_set_checked(RunStore *store, const char *folder, Experiment *experiment, GError **err) {
    experiment->checked = true;
    return record(store, folder, experiment, json_pack("{s:b}", "checked", true), err);
}

bool store_set_not_run(RunStore *store, const char *folder, Experiment *experiment, const char *reason, GError **err) {
    set_not_run(store, experiment, reason);
    return record(store, folder, experiment, json_pack("{s:o}", "not_run", json_text(reason)), err);
}

Series store_check_series(const RunStore *store, const char *folder, const Experiment *experiment, Arm arm) {
    g_autofree char *own = folder_of(folder, experiment);
    return store_series(store, own, arm, "check");
}

bool store_set_findings(RunStore *store, const char *folder, const Findings *findings, GError **err) {
    json_t *numbers = json_array();
    for (guint i = 0; i < findings->guilty->len; i++)
        json_array_append_new(numbers, json_integer(((const Experiment *)findings->guilty->pdata[i])->number));
    return journal_add(store->journal, "findings",
                       json_pack("{s:s, s:o, s:o?}", "benchmark", folder, "findings", numbers, "commits",
                                 findings->commits ? json_words(findings->commits) : NULL),
                       err);
}

Findings store_findings(RunStore *store, const char *folder) {
    const GPtrArray *experiments = store_experiments(store, folder);
    const json_t *entry = journal_last_of(store->journal, "findings", folder), *value;
    Findings findings = {g_ptr_array_new(), json_get_words(entry, "commits")};
    size_t i;
    json_array_foreach(json_object_get(entry, "findings"), i, value) {
        gint64 number = json_integer_value(value);
        if (number >= 1 && number <= experiments->len)
            g_ptr_array_add(findings.guilty, experiments->pdata[number - 1]);
    }
    return findings;
}

#include "orchestrator/store/experiments.h"

#include "orchestrator/files.h"
#include "orchestrator/store/variant_json.h"

#define PATCH "undo.patch"
#define DEPENDENCY_PATCH "dependency.patch"

static char *folder_of(const char *benchmark, const Experiment *experiment) {
    return g_strdup_printf("%s/proof/%02u", benchmark, experiment ? experiment->number : 0);
}

static char *patch_path(const RunStore *store, const char *benchmark, const Experiment *experiment, const char *name) {
    g_autofree char *folder = folder_of(benchmark, experiment);
    return g_build_filename(store->folder, folder, name, NULL);
}

static char *read_patch(const RunStore *store, const char *benchmark, const Experiment *experiment, const char *name) {
    g_autofree char *path = patch_path(store, benchmark, experiment, name);
    g_autoptr(GBytes) patch = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : file_read(path, NULL);
    return patch ? g_strndup(g_bytes_get_data(patch, NULL), g_bytes_get_size(patch)) : NULL;
}

static bool write_patch(const RunStore *store, const char *benchmark, const Experiment *experiment, const char *name,
                        const char *patch, GError **err) {
    g_autofree char *path = patch_path(store, benchmark, experiment, name);
    return patch ? file_write(path, patch, -1, err) : folder_remove(path, err);
}

static void append(const RunStore *store, const char *benchmark, GPtrArray *experiments, Experiment *experiment) {
    g_ptr_array_add(experiments, experiment);
    experiment->number = experiments->len;
    experiment->max_rounds = experiment->max_rounds ?: proof_max_rounds(store->config->proof.max_rounds, 0);
    g_autofree char *folder = folder_of(benchmark, experiment);
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        experiment->arms[arm] = store_series(store, folder, arm, "fork");
    experiment_judge(experiment);
}

static void set_not_run(Experiment *experiment, const char *reason, bool crashed) {
    experiment->crashed = crashed;
    g_free(experiment->not_run);
    experiment->not_run = g_strdup(reason);
    experiment_judge(experiment);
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
        experiment->commit = g_strdup(json_get_text(entry, "blamed"));
        experiment->max_rounds = MAX(json_get_integer(entry, "max_rounds"), 0);
        append(store, folder, experiments, experiment);
        experiment->patch = read_patch(store, folder, experiment, PATCH);
        experiment->dependency_patch = read_patch(store, folder, experiment, DEPENDENCY_PATCH);
    }
    if (number < 1 || number > experiments->len)
        return;
    Experiment *experiment = experiments->pdata[number - 1];
    experiment->checked |= json_get_flag(entry, "checked");
    if (json_get_text(entry, "not_run"))
        set_not_run(experiment, json_get_text(entry, "not_run"), json_get_flag(entry, "crashed"));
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
    if (!write_patch(store, folder, experiment, PATCH, experiment->patch, err) ||
        !write_patch(store, folder, experiment, DEPENDENCY_PATCH, experiment->dependency_patch, err))
        return false;
    json_t *fields = variant_to_json(&experiment->variant);
    json_object_set_new(fields, "experiment", json_text(experiment->description));
    json_object_set_new(fields, "share", json_figure(experiment->share));
    json_object_set_new(fields, "max_rounds", json_integer(experiment->max_rounds));
    json_object_set_new(fields, "blamed", json_text(experiment->commit));
    return record(store, folder, experiment, fields, err);
}

bool store_set_checked(RunStore *store, const char *folder, Experiment *experiment, GError **err) {
    experiment->checked = true;
    return record(store, folder, experiment, json_pack("{s:b}", "checked", true), err);
}

bool store_set_not_run(RunStore *store, const char *folder, Experiment *experiment, const char *reason, bool crashed,
                       GError **err) {
    set_not_run(experiment, reason, crashed);
    return record(store, folder, experiment, json_pack("{s:o, s:b}", "not_run", json_text(reason), "crashed", crashed),
                  err);
}

Series store_check_series(const RunStore *store, const char *folder, const Experiment *experiment, Arm arm) {
    g_autofree char *own = folder_of(folder, experiment);
    return store_series(store, own, arm, "check");
}

static json_t *numbers_of(const GPtrArray *experiments) {
    json_t *numbers = json_array();
    for (guint i = 0; i < experiments->len; i++)
        json_array_append_new(numbers, json_integer(((const Experiment *)experiments->pdata[i])->number));
    return numbers;
}

static GPtrArray *numbered(const GPtrArray *experiments, const json_t *numbers) {
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        gint64 number = json_integer_value(json_array_get(numbers, i));
        if (number >= 1 && number <= experiments->len)
            g_ptr_array_add(found, experiments->pdata[number - 1]);
    }
    return found;
}

bool store_set_findings(RunStore *store, const char *folder, const Findings *findings, GError **err) {
    return journal_add(store->journal, "findings",
                       json_pack("{s:s, s:o, s:o, s:o?}", "benchmark", folder, "findings", numbers_of(findings->guilty),
                                 "unfinished", numbers_of(findings->unfinished), "commits",
                                 findings->commits ? json_words(findings->commits) : NULL),
                       err);
}

Findings store_findings(RunStore *store, const char *folder) {
    const GPtrArray *experiments = store_experiments(store, folder);
    const json_t *entry = journal_last_of(store->journal, "findings", folder);
    return (Findings){numbered(experiments, json_object_get(entry, "findings")),
                      numbered(experiments, json_object_get(entry, "unfinished")), json_get_words(entry, "commits")};
}

bool store_set_undo_patch(const RunStore *store, const char *patch, GError **err) {
    g_autofree char *path = g_build_filename(store->folder, PATCH, NULL);
    return patch ? file_write(path, patch, -1, err) : folder_remove(path, err);
}

#include "orchestrator/store/store.h"

#include "orchestrator/config/filters.h"
#include "orchestrator/config/secrets.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "orchestrator/store/series.h"

#define SETTINGS "settings.json"
#define FILTERS "filters.txt"

static char *path_of(const RunStore *store, const char *name) {
    return g_build_filename(store->folder, name, NULL);
}

static RunStore *store_new(const char *folder) {
    RunStore *store = g_new0(RunStore, 1);
    store->folder = g_strdup(folder);
    store->warnings = g_ptr_array_new_with_free_func(g_free);
    store->experiments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return store;
}

static bool read_record(RunStore *store, GError **err) {
    if (record_from_json(journal_last(store->journal, "subject"), &store->record))
        return true;
    g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "the journal in %s does not say what the run compared",
                store->folder);
    return false;
}

static bool write_settings(RunStore *store, const Config *config, const Filters *filters, GError **err) {
    g_autofree char *settings_path = path_of(store, SETTINGS), *filters_path = path_of(store, FILTERS);
    g_autofree char *logs = store_logs_folder(store);
    g_autoptr(json_t) settings = config_to_stored_json(config);
    store->config = config;
    store->filters = filters;
    return file_write_json(settings_path, settings, err) && file_write(filters_path, filters_text(filters), -1, err) &&
           folder_make(logs, err);
}

RunStore *store_create(const char *folder, const RunRecord *record, const Config *config, const Filters *filters,
                       GError **err) {
    g_autoptr(RunStore) store = store_new(folder);
    if (!(store->journal = journal_open(folder, err)))
        return NULL;
    if (journal_last(store->journal, "subject")) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                    "%s already holds a run; go on with it by --resume, or give --out a new folder", folder);
        return NULL;
    }
    bool made = write_settings(store, config, filters, err) &&
                journal_add(store->journal, "subject", record_to_json(record), err) && read_record(store, err);
    return made ? g_steal_pointer(&store) : NULL;
}

static void read_code(RunStore *store) {
    g_autofree char *base = path_of(store, "code/base"), *head = path_of(store, "code/head");
    g_clear_pointer(&store->code, code_free);
    g_ptr_array_set_size(store->warnings, 0);
    if (g_file_test(base, G_FILE_TEST_IS_DIR) && g_file_test(head, G_FILE_TEST_IS_DIR))
        store->code = analyse_code(base, head, store->warnings);
}

Filters *store_read_filters(const char *folder, GError **err) {
    g_autofree char *path = g_build_filename(folder, FILTERS, NULL);
    return filters_load(path, NULL, err);
}

RunStore *store_open(const char *folder, GError **err) {
    g_autoptr(RunStore) store = store_new(folder);
    g_autofree char *settings = path_of(store, SETTINGS);
    if (!(store->journal = journal_read(folder, err)) ||
        !(store->config = store->stored_config = config_load(settings, NULL, err)) ||
        !(store->filters = store->stored_filters = store_read_filters(folder, err)) || !read_record(store, err))
        return NULL;
    read_code(store);
    return g_steal_pointer(&store);
}

Config *store_take_config(RunStore *store) {
    return g_steal_pointer(&store->stored_config);
}

Filters *store_take_filters(RunStore *store) {
    return g_steal_pointer(&store->stored_filters);
}

bool store_resume(RunStore *store, const Config *config, const Filters *filters, GError **err) {
    Journal *held = journal_open(store->folder, err);
    if (!held)
        return false;
    journal_free(store->journal);
    store->journal = held;
    return write_settings(store, config, filters, err);
}

void store_free(RunStore *store) {
    if (!store)
        return;
    g_hash_table_unref(store->experiments);
    g_clear_pointer(&store->chosen, g_ptr_array_unref);
    g_clear_pointer(&store->stored_config, config_free);
    g_clear_pointer(&store->stored_filters, filters_free);
    g_clear_pointer(&store->code, code_free);
    g_ptr_array_unref(store->warnings);
    record_clear(&store->record);
    journal_free(store->journal);
    g_free(store->folder);
    g_free(store);
}

char *store_logs_folder(const RunStore *store) {
    return path_of(store, "logs");
}

static bool write_classes(const RunStore *store, Arm side, GBytes *jar, GError **err) {
    g_autofree char *path = g_build_filename(store->folder, "code", arm_name(side), "classes.jar", NULL);
    return file_write(path, g_bytes_get_data(jar, NULL), (gssize)g_bytes_get_size(jar), err);
}

// Base's folder is made last, since the two folders together say that the code is there.
bool store_set_code(RunStore *store, const FetchedCode *fetched, GError **err) {
    g_autofree char *changes = path_of(store, "code/head/changes.json"), *jvm = path_of(store, "code/head/jvm.json");
    g_autoptr(json_t) java =
        json_pack("{s:i, s:o, s:i}", "version", 1, "vm_name", json_text(fetched->jdk), "release", fetched->release);
    if (!file_write_json(changes, fetched->changes, err) || !file_write_json(jvm, java, err) ||
        !write_classes(store, ARM_HEAD, fetched->classes[ARM_HEAD], err) ||
        !write_classes(store, ARM_BASE, fetched->classes[ARM_BASE], err))
        return false;
    read_code(store);
    return true;
}

char *store_benchmark_folder(const Benchmark *benchmark) {
    g_autofree char *slug = benchmark_slug(benchmark);
    return g_strconcat("benchmarks/", slug, NULL);
}

Series store_series(const RunStore *store, const char *folder, Arm arm, const char *kind) {
    return series_load(g_build_filename(store->folder, folder, arm_name(arm), NULL), kind);
}

static char *aside_of(const RunStore *store, const Series *series) {
    return g_strdup_printf("%s/set-aside/%" G_GINT64_FORMAT "%s", store->folder, g_get_real_time(),
                           series->folder + strlen(store->folder));
}

bool store_set_aside(const RunStore *store, Series *series, size_t from, GError **err) {
    g_autofree char *folder = aside_of(store, series);
    return series_move(series, from, folder, err);
}

bool store_set_one_aside(const RunStore *store, Series *series, size_t index, GError **err) {
    g_autofree char *folder = aside_of(store, series);
    return series_move_one(series, index, folder, err);
}

static char *jvm_path(const RunStore *store, const char *folder, Arm side) {
    return g_build_filename(store->folder, folder, arm_name(side), "jvm.json", NULL);
}

bool store_has_jvm(const RunStore *store, const char *folder, Arm side) {
    g_autofree char *path = jvm_path(store, folder, side);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool store_set_jvm(const RunStore *store, const char *folder, Arm side, const json_t *jvm, GError **err) {
    g_autofree char *path = jvm_path(store, folder, side);
    return file_write_json(path, jvm, err);
}

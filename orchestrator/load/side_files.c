#include "orchestrator/load/side_files.h"

#include "analysis/stacks/idle.h"
#include "orchestrator/files.h"
#include "orchestrator/load/folder.h"
#include "orchestrator/profiles/folder.h"
#include "remote/scenario/scenario.h"

#include <math.h>
#include <string.h>

enum { MAX_FOLDER_DEPTH = 40 }; // links can make folders endless

typedef struct {
    SideFiles *loaded;
    const LoadOptions *options;
    const ProfileSelection *selection;
    GHashTable *sides; // Benchmark to Side
    Side *bare;        // profiles with no result
} Loader;

static Fork *add_fork(Loader *loader, const JmhResult *result, double score, json_t *record) {
    Side *side = result ? g_hash_table_lookup(loader->sides, result->benchmark) : loader->bare;
    if (result && !side) {
        side = side_new(result->benchmark);
        g_hash_table_insert(loader->sides, side->benchmark, side);
        g_ptr_array_add(loader->loaded->sides, side);
    }
    Fork *fork = g_new(Fork, 1);
    *fork = (Fork){result, score, json_incref(record), EVENT_NONE, .interval = NAN};
    g_ptr_array_add(side->forks, fork);
    return fork;
}

static void give_profile(const Loader *loader, Fork *fork, FoundProfile *found, const json_t *sampling) {
    Event sampled = event_parse(json_get_text(sampling, "event"));
    fork->event = found->event != EVENT_NONE ? found->event : sampled != EVENT_NONE ? sampled : loader->options->event;
    fork->profile = g_steal_pointer(&found->profile);
    if (fork->profile && fork->event == EVENT_WALL && fork_is_of_scenario(fork))
        idle_sort_service(fork->profile);
    double interval = json_get_figure(sampling, "interval_ns");
    fork->interval = interval > 0 && (sampled == fork->event || sampled == EVENT_NONE) ? interval : NAN;
}

// JMH names a profile's folder <benchmark>-<Mode>[-<param>-<value>]...
static bool folder_names(const char *profile_path, const Benchmark *benchmark) {
    g_autofree char *folder = g_path_get_dirname(profile_path), *name = g_path_get_basename(folder);
    size_t size = strlen(benchmark->name);
    if (strncmp(name, benchmark->name, size) != 0 || name[size] != '-')
        return false;
    g_autofree char *mode = g_strndup(name + size + 1, strcspn(name + size + 1, "-"));
    g_autofree char *rest = g_strconcat(name + size, "-", NULL);
    const char *key;
    json_t *value;
    json_object_foreach(benchmark->params, key, value) {
        g_autofree char *part = g_strdup_printf("-%s-%s-", key, json_string_value(value));
        if (!strstr(rest, part))
            return false;
    }
    return jmh_mode_parse(mode) == benchmark->mode;
}

// The one result that a profile can be of, or NULL.
static const JmhResult *result_for(const FolderFiles *files, const FoundProfile *found) {
    if (files->results->len == 1)
        return files->results->pdata[0];
    const JmhResult *match = NULL;
    for (guint i = 0; i < files->results->len; i++) {
        const JmhResult *result = files->results->pdata[i];
        if (!folder_names(found->path, result->benchmark))
            continue;
        if (match)
            return NULL;
        match = result;
    }
    return match;
}

// A fork's log repeats the score that its JSON holds.
static void drop_repeated_results(FolderFiles *files) {
    guint from_json = files->results->len;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < files->text_results->len; i++) {
        JmhResult *result = files->text_results->pdata[i];
        bool repeated = from_json > 0 && (files->record || files->sampling);
        for (guint j = 0; j < from_json && !repeated; j++) {
            const JmhResult *exact = files->results->pdata[j];
            repeated = benchmark_name_matches(exact->benchmark->name, result->benchmark->name) &&
                       fabs(exact->score - result->score) <= 0.0005 + 1e-9 * exact->score;
        }
        if (!repeated)
            g_ptr_array_add(others, result);
    }
    g_ptr_array_extend(files->results, others, NULL, NULL);
}

static void add_forks_of(Loader *loader, const FolderFiles *files, const JmhResult *result, GPtrArray *profiles) {
    // A profiled fork stays one when its profile is lost, since the profiler slowed it.
    Event event = event_parse(json_get_text(files->sampling, "event"));
    guint forks = MAX(result->forks->len, 1);
    double last = result->forks->len ? ((const JmhFork *)result->forks->pdata[forks - 1])->score : result->score;
    for (guint i = 0; i < profiles->len; i++) { // each fork overwrites the profile of the one before
        Fork *fork = add_fork(loader, result, last, files->record);
        give_profile(loader, fork, profiles->pdata[i], files->sampling);
        event = i == 0 ? fork->event : event;
    }
    for (guint i = 0; i < forks - (profiles->len > 0); i++) {
        double score = result->forks->len ? ((const JmhFork *)result->forks->pdata[i])->score : result->score;
        add_fork(loader, result, score, files->record)->event = event;
    }
}

static void add_forks(Loader *loader, FolderFiles *files, const char *path) {
    drop_repeated_results(files);
    g_autofree const JmhResult **owners = g_new(const JmhResult *, files->profiles->len);
    for (guint i = 0; i < files->profiles->len; i++)
        owners[i] = result_for(files, files->profiles->pdata[i]);
    for (guint i = 0; i < files->results->len; i++) {
        g_autoptr(GPtrArray) profiles = g_ptr_array_new();
        for (guint j = 0; j < files->profiles->len; j++)
            if (owners[j] == files->results->pdata[i])
                g_ptr_array_add(profiles, files->profiles->pdata[j]);
        add_forks_of(loader, files, files->results->pdata[i], profiles);
    }
    for (guint i = 0; i < files->profiles->len; i++) {
        FoundProfile *found = files->profiles->pdata[i];
        if (found->profile)
            give_profile(loader, add_fork(loader, NULL, NAN, files->record), found, files->sampling);
    }
    Event event = event_parse(json_get_text(files->sampling, "event"));
    if (files->profiles->len == 0 && (event == EVENT_CPU || event == EVENT_WALL))
        g_ptr_array_add(loader->loaded->warnings, g_strdup_printf("%s: the profiled fork has no profile", path));
}

static bool is_only_profiles(const FolderFiles *files) {
    return files->results->len + files->text_results->len == 0 && !files->sampling && !files->record && !files->damaged;
}

// A folder that holds only profiles gives them to `parent`, whose result they may belong to.
static void read_folder(Loader *loader, const char *path, FolderFiles *parent, int depth) {
    g_autoptr(FolderFiles) files = folder_files_new();
    g_auto(GStrv) names = folder_list(path);
    for (char **name = names; *name; name++) {
        g_autofree char *child = g_build_filename(path, *name, NULL);
        g_autoptr(GError) problem = NULL;
        if (**name == '.' || g_str_has_suffix(*name, ".failed"))
            continue;
        // The sorted names put a run's fork.json before its log, which says nothing that result.json does not.
        if (files->record && (g_str_has_prefix(*name, "fork.log") || g_str_equal(*name, SAMPLE_FILES)))
            continue;
        if (profile_folder_exists(child))
            folder_files_read_windows(files, loader->loaded, child, loader->options, loader->selection, &problem);
        else if (g_file_test(child, G_FILE_TEST_IS_DIR) && depth < MAX_FOLDER_DEPTH)
            read_folder(loader, child, files, depth + 1);
        else if (g_file_test(child, G_FILE_TEST_IS_REGULAR))
            folder_files_read(files, loader->loaded, child, false, loader->options, loader->selection, &problem);
        if (problem)
            g_ptr_array_add(loader->loaded->warnings, g_strdup_printf("%s; it is left out", problem->message));
    }
    if (!parent || !is_only_profiles(files)) {
        add_forks(loader, files, path);
        return;
    }
    while (files->profiles->len > 0)
        g_ptr_array_add(parent->profiles, g_ptr_array_steal_index(files->profiles, 0));
}

// Profiles with no result of their own serve the only benchmark, unless it has profiles with a score.
static void place_bare_profiles(Loader *loader) {
    GPtrArray *sides = loader->loaded->sides, *forks = loader->bare->forks;
    if (sides->len != 1) {
        if (forks->len > 0)
            g_ptr_array_add(sides, g_steal_pointer(&loader->bare));
        return;
    }
    Side *only = sides->pdata[0];
    guint scored[EVENT_NONE];
    for (Event event = 0; event < EVENT_NONE; event++)
        scored[event] = side_count(only, event);
    for (guint i = 0; i < forks->len;) {
        if (scored[((const Fork *)forks->pdata[i])->event])
            i++;
        else
            g_ptr_array_add(only->forks, g_ptr_array_steal_index(forks, i));
    }
    if (forks->len > 0)
        g_ptr_array_add(loader->loaded->warnings,
                        g_strdup_printf("%u of the profiles had no result beside them, and are left out", forks->len));
}

static bool read_path(Loader *loader, const char *path, GError **err) {
    bool windows = profile_folder_exists(path);
    if (!windows && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        read_folder(loader, path, NULL, 0);
        return true;
    }
    g_autoptr(FolderFiles) files = folder_files_new();
    if (!(windows ? folder_files_read_windows(files, loader->loaded, path, loader->options, loader->selection, err)
                  : folder_files_read(files, loader->loaded, path, true, loader->options, loader->selection, err)))
        return false;
    add_forks(loader, files, path);
    return true;
}

SideFiles *side_files_load(const char *operand, const LoadOptions *options, GError **err) {
    g_auto(ProfileSelection) selection = selection_of_all();
    g_autofree char *path = selection_take_from(&selection, operand, err);
    if (!path || !selection_add_labels(&selection, options->choice.labels, err) ||
        (options->choice.range && !selection_set_range(&selection, options->choice.range, err)))
        return NULL;
    g_autoptr(SideFiles) loaded = g_new(SideFiles, 1);
    *loaded = (SideFiles){.sides = g_ptr_array_new_with_free_func((GDestroyNotify)side_free),
                          .classes = g_ptr_array_new_with_free_func(g_free),
                          .recordings = json_array(),
                          .warnings = g_ptr_array_new_with_free_func(g_free),
                          .results = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GHashTable) sides = g_hash_table_new(benchmark_hash, benchmark_equal);
    LoadOptions settled = {options->filters, options->event == EVENT_NONE ? EVENT_CPU : options->event,
                           options->choice};
    Loader loader = {loaded, &settled, &selection, sides, side_new(NULL)};
    bool read = read_path(&loader, path, err);
    place_bare_profiles(&loader);
    side_free(loader.bare);
    for (guint i = 0; i < loaded->sides->len; i++) {
        ((Side *)loaded->sides->pdata[i])->jvm = json_incref(loaded->jvm);
        side_share_allocation(loaded->sides->pdata[i]);
    }
    return read ? g_steal_pointer(&loaded) : NULL;
}

void side_files_free(SideFiles *loaded) {
    if (!loaded)
        return;
    g_ptr_array_unref(loaded->sides);
    g_ptr_array_unref(loaded->classes);
    g_ptr_array_unref(loaded->warnings);
    g_ptr_array_unref(loaded->results);
    g_bytes_unref(loaded->piped);
    json_decref(loaded->recordings);
    json_decref(loaded->changes);
    json_decref(loaded->jvm);
    g_free(loaded);
}

const Side *side_files_side(const SideFiles *loaded, const Benchmark *benchmark) {
    if (!benchmark)
        return loaded->sides->len == 1 ? loaded->sides->pdata[0] : NULL;
    for (guint i = 0; i < loaded->sides->len; i++) {
        const Side *side = loaded->sides->pdata[i];
        if (side->benchmark && benchmark_equal(side->benchmark, benchmark))
            return side;
    }
    return NULL;
}

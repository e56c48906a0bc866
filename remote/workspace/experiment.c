#include "remote/workspace/experiment.h"

#include "analysis/text/text.h"
#include "remote/workspace/build.h"
#include "remote/workspace/data.h"
#include "remote/workspace/entries.h"
#include "remote/workspace/job.h"
#include "remote/workspace/preload.h"

#include <string.h>

enum { COPY_SECONDS = 4 * 3600, LARGEST_OUTPUT = 256 << 20 };
#define REBUILT "rebuilt"
#define PATCHED "patched"

void compilation_clear(Compilation *compilation) {
    g_clear_pointer(&compilation->classes, g_hash_table_unref);
    g_clear_pointer(&compilation->log, g_free);
}

static char *heads_maven_repository(const Workspace *workspace) {
    return g_strconcat(workspace->store, "/maven/1", NULL);
}

static void read_output(GHashTable *output, Compilation *result) {
    GBytes *log = g_hash_table_lookup(output, "log");
    result->log = log ? text_decode(g_bytes_get_data(log, NULL), g_bytes_get_size(log)) : g_strdup("");
    if (!g_hash_table_contains(output, "compiled"))
        return;
    result->classes = entries_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, output);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        if (g_str_has_prefix(path, "classes/"))
            g_hash_table_insert(result->classes, g_strdup((char *)path + strlen("classes/")), g_bytes_ref(bytes));
}

static void save_failure(Workspace *workspace, GHashTable *files, const char *const *options, char *log) {
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(files, NULL);
    g_auto(GStrv) words = words_join(options, paths);
    g_autofree char *arguments = g_strjoinv(" ", words), *command = g_strconcat("javac ", arguments, NULL);
    g_autofree char *name = job_name(workspace, "javac");
    job_save_log(workspace, name, NULL, command, &(JobEnd){.log = log});
}

bool workspace_compile(Workspace *workspace, const Tree *head, GHashTable *files, const char *const *options,
                       bool downloads, Compilation *result, GError **err) {
    g_autofree char *class_path = g_strjoinv(":", head->class_path), *repository = heads_maven_repository(workspace);
    g_auto(GStrv) argv =
        words_join(WORDS("compile", workspace->java_home, class_path, downloads ? repository : ""), options);
    g_autoptr(GBytes) input = entries_pack(files);
    HostCommand command = {.argv = (const char *const *)argv, .input = input, .limit = LARGEST_OUTPUT};
    g_autoptr(GBytes) archive = script_call(workspace, command, REMOTE_ERROR_COMMAND, err);
    g_autoptr(GHashTable) output = archive ? entries_unpack(archive) : NULL;
    if (output)
        read_output(output, result);
    else if (archive)
        g_set_error_literal(err, REMOTE_ERROR, REMOTE_ERROR_UNSAFE, "the compiler's output is damaged or too large");
    if (output && !result->classes)
        save_failure(workspace, files, options, result->log);
    return output;
}

static bool run_job(Workspace *workspace, const char *const *words, const char *what, GError **err) {
    g_autofree char *job = job_name(workspace, "copy");
    g_auto(JobEnd) end = {0};
    return job_start(workspace, job, COPY_SECONDS, words, NULL, err) &&
           job_await(workspace, job, COPY_SECONDS, &end, err) && job_succeeded(&end, REMOTE_ERROR_DATA, what, err);
}

// The copies lie in the run's own folder. `saved` says whether one is as head was saved, or can be put back to that.
static TreeState *copy_named(Workspace *workspace, const char *name, const Tree *head) {
    TreeState *state = (TreeState *)workspace_tree(workspace, name);
    if (state)
        return state;
    state = g_new0(TreeState, 1);
    state->slot = g_build_filename(workspace->run, name, NULL);
    state->tree = (Tree){.name = g_strdup(name),
                         .commit = g_strdup(head->commit),
                         .path = g_build_filename(state->slot, "src", NULL),
                         .workdir = g_strdup(head->workdir),
                         .class_path = g_strdupv(head->class_path)};
    g_ptr_array_add(workspace->trees, state);
    return state;
}

static bool copy_head(Workspace *workspace, TreeState *copy, const Tree *head, GError **err) {
    *copy = (TreeState){copy->tree, .slot = copy->slot};
    return copy->saved = run_job(workspace, WORDS("copy_tree", ((const TreeState *)head)->slot, copy->slot),
                                 "copying head's tree", err);
}

static GStrv class_path_in(const Tree *copy, const Tree *head) {
    GStrv class_path = g_strdupv(head->class_path);
    for (char **path = class_path; *path; path++) {
        g_autofree char *heads = *path;
        *path = g_str_has_prefix(heads, head->path) ? g_strconcat(copy->path, heads + strlen(head->path), NULL)
                                                    : g_strdup(heads);
    }
    return class_path;
}

bool workspace_rebuild(Workspace *workspace, const Tree *head, GHashTable *files, GStrv *class_path, char **log,
                       GError **err) {
    TreeState *state = copy_named(workspace, REBUILT, head);
    double seconds = workspace_build_seconds(workspace);
    g_autofree char *job = job_name(workspace, "build"), *repository = heads_maven_repository(workspace);
    g_auto(JobEnd) end = {0};
    if ((!state->saved && !copy_head(workspace, state, head, err)) ||
        !build_write_files(workspace, state, files, err) ||
        !build_start(workspace, job, head, state->slot, repository, err) ||
        !job_await(workspace, job, seconds, &end, err))
        return false;
    job_save_log(workspace, "build", REBUILT, head->recipe->command, &end);
    *class_path = end.code == 0 ? class_path_in(&state->tree, head) : NULL;
    *log = g_steal_pointer(&end.log);
    return script_do(workspace, WORDS("sweep", "build-"), REMOTE_ERROR_COMMAND, err); // the build tool's daemons
}

const Tree *workspace_patched_tree(Workspace *workspace, const Tree *head, GError **err) {
    TreeState *state = copy_named(workspace, PATCHED, head);
    bool is_heads = state->saved && !state->loaded;
    return (is_heads ? workspace_restore(workspace, &state->tree, err) : copy_head(workspace, state, head, err))
               ? &state->tree
               : NULL;
}

static bool place_afresh(Workspace *workspace, TreeState *copy, const Tree *original, GError **err) {
    copy->saved = false;
    g_ptr_array_set_size(workspace->synced, 0);
    g_ptr_array_add(workspace->synced, copy);
    return run_job(workspace, WORDS("unload_tree", ((const TreeState *)original)->slot, copy->slot),
                   "removing the loaded data from the copy of a tree", err) &&
           data_start(workspace, err) && workspace_place_data(workspace, err);
}

bool workspace_reload(Workspace *workspace, const Tree *head, const char *const *class_path, const BenchCase *bench,
                      double seconds, GError **err) {
    TreeState *state = copy_named(workspace, PATCHED, head);
    return place_afresh(workspace, state, head, err) &&
           preload_with(workspace, state, class_path, bench, seconds, err) && workspace_save(workspace, err);
}

bool workspace_time_load(Workspace *workspace, const Tree *tree, const BenchCase *bench, double seconds,
                         HostReading *reading, GError **err) {
    g_autofree char *name = g_strconcat(tree->name, "-reloaded", NULL);
    TreeState *state = copy_named(workspace, name, tree);
    if (!copy_head(workspace, state, tree, err) || !place_afresh(workspace, state, tree, err) ||
        !workspace_settle(workspace, err) || !preload_with(workspace, state, NULL, bench, seconds, err))
        return false;
    *reading = state->load;
    return run_job(workspace, WORDS("remove_trees", state->slot), "removing the copy of a tree", err);
}

char *workspace_preload_logs(const Tree *tree) {
    return preload_logs((const TreeState *)tree);
}

bool workspace_remove_copies(Workspace *workspace, GError **err) {
    static const char *const NAMES[] = {REBUILT, PATCHED};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        TreeState *state = (TreeState *)workspace_tree(workspace, NAMES[i]);
        if (!state)
            continue;
        state->saved = false;
        if (!run_job(workspace, WORDS("remove_trees", state->slot), "removing a copy of head's tree", err))
            return false;
    }
    return true;
}

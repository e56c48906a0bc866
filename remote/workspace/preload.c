// The throwaway forks that make a tree load its data.
#include "remote/workspace/preload.h"

#include "remote/classes/check.h"
#include "remote/workspace/command.h"
#include "remote/workspace/job.h"

typedef struct {
    TreeState *state;
    const char *const *class_path; // NULL: the tree's
    char *job, *command;
} Preload;

static void preload_clear(void *data) {
    g_free(((Preload *)data)->job);
    g_free(((Preload *)data)->command);
}

char *preload_logs(const TreeState *state) {
    return g_build_filename(state->slot, "preload", NULL);
}

static bool start_preload(Workspace *workspace, Preload *preload, const BenchCase *bench, bool together, double seconds,
                          GError **err) {
    const Tree *tree = &preload->state->tree;
    preload->job = job_name(workspace, "preload");
    g_autofree char *output = g_build_filename(workspace->run, "jobs", preload->job, NULL);
    g_autofree char *folder = workspace_workdir(workspace, tree);
    // Nothing is measured, so JMH's lock need not keep it apart from another.
    CommandPaths paths = {.java = workspace->java, .output = output, .lock_folder = output};
    g_autofree char *own_temp = g_strconcat("-Djava.io.tmpdir=", output, NULL);
    g_autofree char *logs = preload_logs(preload->state);
    g_auto(GStrv) logging = check_jvm_options(logs); // experiments ask which classes made the data
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, workspace->facts.release >= 9 ? logging[0] : NULL, NULL);
    g_strv_builder_add_many(builder, together ? own_temp : NULL, NULL);
    g_auto(GStrv) jvm_args = g_strv_builder_end(builder);
    BenchCase patient = *bench; // its own timeout is for data that is loaded
    patient.timeout_seconds = MAX(bench->timeout_seconds, JMH_TIMEOUT_SECONDS);
    ForkSpec fork = {.tree = tree,
                     .class_path = preload->class_path,
                     .bench = &patient,
                     .deadline = seconds,
                     .warmup = {0, 1},
                     .measurement = {1, 1},
                     .threads = 1,
                     .jvm_args = (const char *const *)jvm_args};
    g_auto(GStrv) command = command_for_fork(&fork, workspace->options.java_args, &paths);
    preload->command = command_line_in(folder, command);
    g_auto(GStrv) words = words_join(WORDS("preload", preload->state->slot, folder), (const char *const *)command);
    return job_start(workspace, preload->job, seconds, (const char *const *)words, NULL, err);
}

static bool finish_preload(Workspace *workspace, const Preload *preload, double seconds, GError **err) {
    g_auto(JobEnd) end = {0};
    g_autofree char *what = g_strdup_printf("the pre-load of %s", preload->state->tree.name);
    if (!job_watch(workspace, preload->job, what, err) || !job_await(workspace, preload->job, seconds, &end, err))
        return false;
    job_save_log(workspace, "preload", preload->state->tree.name, preload->command, &end);
    preload->state->load = job_host_reading(&end);
    return preload->state->loaded = job_succeeded(&end, REMOTE_ERROR_FORK, what, err);
}

bool preload_with(Workspace *workspace, TreeState *state, const char *const *class_path, const BenchCase *bench,
                  double seconds, GError **err) {
    Preload preload = {.state = state, .class_path = class_path};
    bool loaded = start_preload(workspace, &preload, bench, false, seconds, err) &&
                  finish_preload(workspace, &preload, seconds, err);
    preload_clear(&preload);
    return loaded;
}

bool workspace_preload(Workspace *workspace, const Tree *const *trees, const BenchCase *const *benches, size_t count,
                       bool together, double seconds, GError **err) {
    g_autoptr(GArray) preloads = g_array_new(false, false, sizeof(Preload));
    g_array_set_clear_func(preloads, preload_clear);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        Preload preload = {.state = (TreeState *)trees[i]};
        if (preload.state->loaded)
            continue;
        ok = start_preload(workspace, &preload, benches[i], together, seconds, err) &&
             (together || finish_preload(workspace, &preload, seconds, err));
        g_array_append_val(preloads, preload);
    }
    for (guint i = 0; ok && together && i < preloads->len; i++)
        ok = finish_preload(workspace, &g_array_index(preloads, Preload, i), seconds, err);
    if (!ok && together && !g_error_matches(err ? *err : NULL, REMOTE_ERROR, REMOTE_ERROR_CONNECTION))
        script_do(workspace, WORDS("sweep", "preload-"), REMOTE_ERROR_COMMAND, NULL);
    return ok;
}

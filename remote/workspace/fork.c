// Running measured forks.
#include "remote/secrets.h"
#include "remote/workspace/command.h"
#include "remote/workspace/fork_folder.h"
#include "remote/workspace/profiler.h"

#include <string.h>

enum { LARGEST_FORK_FILES = 256 << 20, LOCK_PAUSE_SECONDS = 5, LOCK_ATTEMPTS = 720 };

// One call starts the fork, waits for it and brings its files, so that the host is idle for one exchange only.
static bool run_once(Workspace *workspace, ForkOutcome *fork, GError **err) {
    const ForkSpec *spec = fork->spec;
    fork_outcome_clear(fork);
    g_autofree char *earlier = workspace->last_fork ? workspace->last_fork : g_strdup("none");
    const char *job = workspace->last_fork = job_name(workspace, "fork");
    g_autofree char *output = g_build_filename(workspace->run, "jobs", job, NULL);
    g_autofree char *folder = workspace_workdir(workspace, spec->tree);
    // The same path for every fork, or the two sides' JVM options would differ.
    fork->heap_dump = g_build_filename(workspace->run, "heap.hprof", NULL);
    CommandPaths paths = {
        workspace->java, output, workspace->temp, workspace->profiler, spec->event ? workspace->own_profiler : NULL,
        fork->heap_dump};
    g_auto(GStrv) command = command_for_fork(spec, workspace->options.java_args, &paths);
    fork->command = command_line_in(folder, command);
    fork->started = (double)g_get_real_time() / G_USEC_PER_SEC;

    double deadline = command_deadline(spec);
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *gauged = g_strdup_printf("%.0f", 1000 * command_gauged_seconds(spec));
    g_auto(GStrv) argv = words_join(WORDS("run_fork", earlier, workspace->has_zstd && spec->event ? "zstd -1q" : "cat",
                                          job, g_ascii_dtostr(seconds, sizeof seconds, deadline), gauged, folder),
                                    (const char *const *)command);
    HostCommand call = {
        .argv = (const char *const *)argv, .limit = LARGEST_FORK_FILES, .timeout = job_patience(deadline)};
    g_autoptr(GBytes) archive = script_call(workspace, call, REMOTE_ERROR_COMMAND, err);
    if (!archive || !fork_files_read(archive, command_benchmark(spec), &fork->files, err))
        return false;
    job_read_record(fork->files.record, deadline, &fork->end);
    fork->end.log = g_steal_pointer(&fork->files.log);
    return true;
}

// A JMH that is none of ours may be running, which our own turns know nothing of.
static bool run_when_free(Workspace *workspace, ForkOutcome *fork, GError **err) {
    for (int attempt = 1; run_once(workspace, fork, err); attempt++) {
        if (fork->end.code == 0 || attempt == LOCK_ATTEMPTS || !strstr(fork->end.log, "Unable to acquire the JMH lock"))
            return true;
        if (attempt == 1)
            supervisor_notice(workspace->host->supervisor, NOTICE_PROGRESS, "waiting for another JMH on %s to end",
                              workspace->host->name);
        if (!host_pause(workspace->host, LOCK_PAUSE_SECONDS, err))
            break;
    }
    return false;
}

static bool is_result_of(const json_t *result, const Benchmark *benchmark) {
    const json_t *params = json_object_get(result, "params");
    const char *name;
    json_t *value;
    json_object_foreach(benchmark->params, name, value) {
        if (json_object_get(params, name) && !json_equal(json_object_get(params, name), value))
            return false;
    }
    return json_has_text(result, "benchmark", benchmark->name) &&
           json_get_figure(json_object_get(result, "primaryMetric"), "score") > 0;
}

// The text of result.json, with the wanted result alone and no secret. JMH can exit with 0 having measured nothing.
static char *wanted_result(const ForkOutcome *fork, const char *what, GError **err) {
    g_autoptr(json_t) results = json_loads(fork->files.result, 0, NULL);
    size_t index;
    json_t *result;
    json_array_foreach(results, index, result) {
        if (is_result_of(result, command_benchmark(fork->spec))) {
            g_autoptr(json_t) alone = json_pack("[O]", result);
            const json_t *args = json_object_get(result, "jvmArgs");
            g_autoptr(json_t) hidden = secrets_hide_in_json(args);
            if (json_array_size(results) == 1 && (!args || json_equal(args, hidden)))
                return g_strdup(fork->files.result);
            json_object_set(result, "jvmArgs", hidden);
            return json_format(alone, true);
        }
    }
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_FORK, "%s left no result", what);
    return NULL;
}

static char *judge(const ForkOutcome *fork, GError **err) {
    g_autofree char *label = benchmark_label(command_benchmark(fork->spec));
    g_autofree char *what = g_strdup_printf("%s on %s", label, fork->spec->tree->name);
    bool profiler_failed = strstr(fork->end.log, "Profilers failed to initialize") != NULL;
    if (!job_succeeded(&fork->end, profiler_failed ? REMOTE_ERROR_PROFILER : REMOTE_ERROR_FORK, what, err))
        return NULL;
    g_autofree char *result = wanted_result(fork, what, err);
    if (result && fork->interval && !fork->files.profile) { // code may well allocate nothing, or never wait for a lock
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_PROFILER, "the %s profile of %s is empty", fork->spec->event, what);
        return NULL;
    }
    return g_steal_pointer(&result);
}

// Once one fork has needed our own way to the profiler, all take it.
static bool run_profiled(Workspace *workspace, ForkOutcome *fork, GError **err) {
    const ForkSpec *spec = fork->spec;
    if (!profiler_real_interval(workspace, spec, &fork->interval, err) ||
        (command_has_long_name(spec) && !profiler_use_own(workspace, spec->tree, err)) ||
        !run_when_free(workspace, fork, err))
        return false;
    bool old_jmh =
        fork->end.code != 0 && !workspace->own_profiler && strstr(fork->end.log, "ClassNotFoundException: async");
    return !old_jmh || (profiler_use_own(workspace, spec->tree, err) && run_when_free(workspace, fork, err));
}

bool workspace_fork(Workspace *workspace, const ForkSpec *fork, GError **err) {
    g_auto(ForkOutcome) outcome = {.spec = fork};
    if (!(fork->event ? run_profiled : run_when_free)(workspace, &outcome, err))
        return false;
    g_autofree char *result = judge(&outcome, err);
    if (result)
        return fork_folder_save(workspace, &outcome, result, err);
    fork_folder_save_failed(workspace, &outcome, NULL); // the fork's own failure matters more
    return false;
}

// Building the trees, and finding the benchmarks in them.
#include "remote/classes/classes.h"
#include "remote/workspace/data.h"
#include "remote/workspace/job.h"
#include "remote/workspace/profiler.h"

#include <string.h>

double workspace_build_seconds(const Workspace *workspace) {
    return workspace->options.build_seconds > 0 ? workspace->options.build_seconds : 3600;
}

static bool start_build(Workspace *workspace, guint index, const char *job, GError **err) {
    const TreeState *state = workspace->synced->pdata[index];
    g_autofree char *repository = g_strdup_printf("%s/maven/%u", workspace->store, index);
    return job_start(workspace, job, workspace_build_seconds(workspace),
                     WORDS("build", state->slot, state->tree.name, workspace->java_home, repository, state->tree.build),
                     NULL, err);
}

static void explain_no_jar(const Workspace *workspace, const Tree *tree, GStrv candidates, GError **err) {
    const GPtrArray *globs = workspace->options.jars;
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **path = candidates; *path; path++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               *path + MIN(strlen(*path), strlen(tree->path) + 1));
    if (*candidates)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "the build of %s left several benchmark jars: %s", tree->name,
                    names->str);
    else
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR,
                    "the build of %s left no jar%s%s that holds META-INF/BenchmarkList", tree->name,
                    globs && globs->len ? " like " : "", globs && globs->len ? (char *)globs->pdata[0] : "");
}

static bool is_beside(const char *library, const char *jar) {
    g_autofree char *folder = g_path_get_dirname(jar), *home = g_path_get_dirname(library);
    g_autofree char *copied = g_build_filename(folder, "dependency", NULL); // by Maven's copy-dependencies
    return g_str_equal(home, folder) || g_str_equal(home, copied);
}

// The jar with the benchmarks, then the others that the globs match. A shaded jar wins over a thin one; with no
// globs, a thin one gets the jars beside it.
static GStrv find_class_path(Workspace *workspace, const TreeState *state, GError **err) {
    const GPtrArray *globs = workspace->options.jars;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "find_jars", state->slot, NULL);
    words_add(builder, globs);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *reply = script_ask(workspace, (const char *const *)words, REMOTE_ERROR_JAR, err);
    if (!reply)
        return NULL;
    g_auto(GStrv) shaded = reply_values(reply, "2");
    g_auto(GStrv) thin = reply_values(reply, "1");
    g_auto(GStrv) libraries = reply_values(reply, "0");
    GStrv candidates = *shaded ? shaded : thin;
    bool one = *candidates;
    for (char **path = candidates; *path; path++) // two globs can match one jar
        one = one && g_str_equal(*path, *candidates);
    if (!one) {
        explain_no_jar(workspace, &state->tree, candidates, err);
        return NULL;
    }
    g_autoptr(GStrvBuilder) class_path = g_strv_builder_new();
    g_strv_builder_add(class_path, *candidates);
    for (char **path = libraries; *path; path++)
        if ((globs && globs->len) || (!*shaded && is_beside(*path, *candidates)))
            g_strv_builder_add(class_path, *path);
    return g_strv_builder_end(class_path);
}

// Takes the class path, if its first jar can be read.
static bool read_benchmarks(Workspace *workspace, Tree *tree, GStrv *class_path, GError **err) {
    g_autoptr(HostJars) jars = classes_open(workspace->host, (const char *[]){**class_path, NULL}, err);
    if (!jars || !(tree->benchmark_list = classes_read(jars, "META-INF/BenchmarkList", err)))
        return false;
    tree->class_path = g_steal_pointer(class_path);
    return true;
}

static bool adopt_earlier_build(Workspace *workspace, TreeState *state, GError **err) {
    if (!workspace_restore(workspace, &state->tree, err))
        return false;
    g_autofree char *reply = script_ask(workspace, WORDS("describe_built", state->slot), REMOTE_ERROR_COMMAND, err);
    if (!reply)
        return false;
    state->placed = strstr(reply, "\nplaced=yes") != NULL;
    state->loaded = strstr(reply, "\nloaded=yes") != NULL;
    g_auto(GStrv) class_path = reply_values(reply, "jar");
    return read_benchmarks(workspace, &state->tree, &class_path, err);
}

static bool finish_build(Workspace *workspace, TreeState *state, const char *job, GError **err) {
    Tree *tree = &state->tree;
    g_auto(JobEnd) end = {0};
    if (!job_await(workspace, job, workspace_build_seconds(workspace), &end, err))
        return false;
    job_save_log(workspace, "build", tree->name, tree->build, &end);
    g_autofree char *what = g_strdup_printf("the build of %s (%.10s)", tree->name, tree->commit);
    g_auto(GStrv) class_path =
        job_succeeded(&end, REMOTE_ERROR_BUILD, what, err) ? find_class_path(workspace, state, err) : NULL;
    if (!class_path || !read_benchmarks(workspace, tree, &class_path, err))
        return false;
    g_auto(GStrv) words =
        words_join(WORDS("mark_built", state->slot, workspace->stamp), (const char *const *)tree->class_path);
    return script_do(workspace, (const char *const *)words, REMOTE_ERROR_COMMAND, err);
}

bool workspace_build(Workspace *workspace, GError **err) {
    if (workspace->options.untrusted && !(data_start(workspace, err) && data_await(workspace, err)))
        return false;
    const GPtrArray *trees = workspace->synced;
    g_auto(GStrv) jobs = g_new0(char *, trees->len + 1);
    bool building = false;
    for (guint i = 0; i < trees->len; i++) {
        TreeState *state = trees->pdata[i];
        jobs[i] = job_name(workspace, "build");
        if (state->tree.class_path)
            continue;
        building = building || !state->tree.reused;
        if (state->tree.reused ? !adopt_earlier_build(workspace, state, err) : !start_build(workspace, i, jobs[i], err))
            return false;
    }
    if (!data_start(workspace, err) || (building && !profiler_prefetch(workspace, err)))
        return false;
    // Every build is seen to its end, so that none is still running when the caller goes on to measure.
    g_autoptr(GError) first = NULL;
    for (guint i = 0; i < trees->len; i++) {
        TreeState *state = trees->pdata[i];
        if (!state->tree.class_path && !g_error_matches(first, REMOTE_ERROR, REMOTE_ERROR_CONNECTION))
            finish_build(workspace, state, jobs[i], first ? NULL : &first);
    }
    if (building && !g_error_matches(first, REMOTE_ERROR, REMOTE_ERROR_CONNECTION)) // Gradle's and Kotlin's daemons
        script_do(workspace, WORDS("sweep", "build-"), REMOTE_ERROR_COMMAND, first ? NULL : &first);
    if (!first)
        return true;
    g_propagate_error(err, g_steal_pointer(&first));
    return false;
}

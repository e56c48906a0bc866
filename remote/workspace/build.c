// Building the trees, and finding the benchmarks in them.
#include "remote/workspace/build.h"

#include "analysis/model/source_diff.h"
#include "analysis/templates.h"
#include "analysis/text/pattern.h"
#include "analysis/text/plain.h"
#include "remote/classes/classes.h"
#include "remote/secrets.h"
#include "remote/workspace/data.h"
#include "remote/workspace/entries.h"
#include "remote/workspace/jars.h"
#include "remote/workspace/job.h"
#include "remote/workspace/profiler.h"

#include <string.h>

// With all that is lent, without the files that the compiler named, and with none.
enum { LENDING_ATTEMPTS = 3 };

double workspace_build_seconds(const Workspace *workspace) {
    return workspace->options.build_seconds > 0 ? workspace->options.build_seconds : 3600;
}

static bool send_tools(Workspace *workspace, GError **err) {
    static const char *const TOOLS[] = {"artifact.sh", "Assemble.java", "describe.gradle"};
    for (size_t i = 0; i < G_N_ELEMENTS(TOOLS) && !workspace->has_tools; i++) {
        g_autofree char *name = g_strconcat("host/", TOOLS[i], NULL);
        g_autofree char *path = g_build_filename(workspace->run, "tools", TOOLS[i], NULL);
        g_autoptr(GBytes) text = g_bytes_new_static(template_text(name), strlen(template_text(name)));
        if (!host_upload(workspace->host, path, text, err))
            return false;
    }
    return workspace->has_tools = true;
}

bool build_start(Workspace *workspace, const char *job, const Tree *tree, const char *slot, const char *repository,
                 GError **err) {
    const Recipe *recipe = tree->recipe;
    // On the user's own host, the user's own command runs the tools that it finds.
    const char *tool = workspace->options.build && !workspace->options.rented ? "" : recipe->tool;
    g_auto(GStrv) words = words_join(
        WORDS("build", slot, tree->name, workspace->build_java_home, repository, recipe->command, tool, recipe->folder),
        (const char *const *)recipe->parts);
    return (!*tool || send_tools(workspace, err)) &&
           job_start(workspace, job, workspace_build_seconds(workspace), (const char *const *)words, NULL, err);
}

bool build_write_files(Workspace *workspace, const TreeState *state, GHashTable *files, GError **err) {
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(files, NULL);
    g_auto(GStrv) argv = words_join(WORDS("write_files", state->slot), paths);
    g_autoptr(GBytes) input = entries_pack(files);
    g_autoptr(GBytes) output = script_call(workspace, (HostCommand){.argv = (const char *const *)argv, .input = input},
                                           REMOTE_ERROR_COMMAND, err);
    return output;
}

static bool start_build(Workspace *workspace, const TreeState *state, const char *job, GError **err) {
    guint index = 0;
    g_ptr_array_find(workspace->synced, state, &index);
    g_autofree char *repository = g_strdup_printf("%s/maven/%u", workspace->store, index);
    return (!state->lent || build_write_files(workspace, state, state->lent, err)) &&
           build_start(workspace, job, &state->tree, state->slot, repository, err);
}

// Facts are lines of KEY=VALUE, and come from the host.
static bool take_facts(Workspace *workspace, Tree *tree, const char *facts, GError **err) {
    g_auto(GStrv) class_path = reply_values(facts, "jar");
    g_autofree char *hidden = secrets_hide(facts), *shown = plain_text(hidden);
    bool has_services = workspace->options.launch != NULL;
    if (!*class_path && !has_services) {
        g_autofree char *reason = reply_value(shown, "warning");
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "the build of %s gave no benchmark. %s", tree->name,
                    reason ? reason : "");
        return false;
    }
    g_autoptr(HostJars) jars =
        has_services ? NULL : classes_open(workspace->host, (const char *[]){*class_path, NULL}, err);
    if (!has_services && (!jars || !(tree->benchmark_list = classes_read(jars, "META-INF/BenchmarkList", err))))
        return false;
    tree->class_path = g_steal_pointer(&class_path);
    tree->workdir = reply_value(facts, "workdir");
    tree->warnings = reply_values(shown, "warning");
    tree->lent = reply_values(shown, "lent");
    tree->refused = reply_values(shown, "refused");
    g_autofree char *home = workspace->options.java_version ? NULL : reply_value(facts, "java");
    tree->java = home ? g_strconcat(home, "/bin/java", NULL) : NULL;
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
    return take_facts(workspace, &state->tree, reply, err);
}

static char *describe_result(Workspace *workspace, const TreeState *state, GError **err) {
    if (*state->tree.recipe->parts)
        return script_ask(workspace, WORDS("describe_assembled", state->slot), REMOTE_ERROR_JAR, err);
    g_auto(GStrv) class_path = (workspace->options.launch ? jars_of_services : jars_find)(workspace, state, err);
    if (class_path && !*class_path)
        return g_strdup("");
    g_autofree char *lines = class_path ? g_strjoinv("\njar=", class_path) : NULL;
    return lines ? g_strconcat("jar=", lines, "\n", NULL) : NULL;
}

// Such a module would be left empty if only its sources were taken back.
static bool is_lent_a_module(const TreeState *state) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, state->lent);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        if (pattern_matches(PATTERN("(^|/)(pom\\.xml|build\\.gradle(\\.kts)?)$"), path) &&
            !g_hash_table_lookup(state->own, path))
            return true;
    return false;
}

// Stops lending the source files that the log's errors name; with none such, or with `all`, every file. Their own
// versions come back, in a tree that is otherwise as it was checked out.
static bool take_back(Workspace *workspace, TreeState *state, const char *log, bool all, GError **err) {
    g_autofree char *errors = pattern_replace(PATTERN("(?m)^(?!.*(error|^e: )).*\\n"), log, "");
    g_autoptr(GHashTable) own = entries_new();
    for (int everything = all || is_lent_a_module(state); everything <= 1 && g_hash_table_size(own) == 0;
         everything++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, state->lent);
        for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
            if (!everything && !(path_is_source(path) && strstr(errors, path)))
                continue;
            GBytes *content = g_hash_table_lookup(state->own, path);
            g_hash_table_insert(own, g_strdup(path), content ? g_bytes_ref(content) : NULL);
            g_hash_table_iter_remove(&each);
        }
    }
    if (g_hash_table_size(state->lent) == 0 && state->own_recipe) {
        recipe_free(state->tree.recipe);
        state->tree.recipe = g_steal_pointer(&state->own_recipe);
    }
    return script_do(workspace, WORDS("clean_tree", state->slot), REMOTE_ERROR_COMMAND, err) &&
           build_write_files(workspace, state, own, err);
}

static bool await_build(Workspace *workspace, TreeState *state, const char *first_job, GError **err) {
    const Tree *tree = &state->tree;
    g_autofree char *job = g_strdup(first_job);
    g_autofree char *what = g_strdup_printf("the build of %s (%.10s)", tree->name, tree->commit);
    for (int attempt = 1;; attempt++) {
        g_auto(JobEnd) end = {0};
        if (!job_await(workspace, job, workspace_build_seconds(workspace), &end, err))
            return false;
        bool again = end.code > 0 && !end.hung && state->lent && g_hash_table_size(state->lent) > 0;
        g_autofree char *subject = again ? g_strdup_printf("%s-attempt-%d", tree->name, attempt) : g_strdup(tree->name);
        job_save_log(workspace, "build", subject, tree->recipe->command, &end);
        if (!again)
            return job_succeeded(&end, REMOTE_ERROR_BUILD, what, err);
        g_free(job);
        job = job_name(workspace, "build");
        if (!take_back(workspace, state, end.log, attempt == LENDING_ATTEMPTS - 1, err) ||
            !start_build(workspace, state, job, err))
            return false;
    }
}

static bool finish_build(Workspace *workspace, TreeState *state, const char *job, GError **err) {
    g_autofree char *result = await_build(workspace, state, job, err) ? describe_result(workspace, state, err) : NULL;
    if (!result)
        return false;
    g_autoptr(GString) facts = g_string_new(result);
    const GPtrArray *offered = workspace->options.wish.lent;
    for (guint i = 0; state->lent && i < offered->len; i++)
        g_string_append_printf(facts, "%s=%s\n",
                               g_hash_table_contains(state->lent, offered->pdata[i]) ? "lent" : "refused",
                               (const char *)offered->pdata[i]);
    if (!take_facts(workspace, &state->tree, facts->str, err))
        return false;
    g_autoptr(GBytes) input = g_bytes_new_static(facts->str, facts->len);
    HostCommand command = {.argv = WORDS("mark_built", state->slot, workspace->stamp), .input = input};
    g_autoptr(GBytes) output = script_call(workspace, command, REMOTE_ERROR_COMMAND, err);
    return output;
}

// Head's toolchain measures. A tree keeps a JVM of its own only where its build names another.
static bool follow_toolchains(Workspace *workspace, GError **err) {
    const Tree *head = workspace_tree(workspace, "head");
    if (head && head->java && !g_str_equal(head->java, workspace->java)) {
        g_autofree char *home = g_strndup(head->java, strlen(head->java) - strlen("/bin/java"));
        if (!workspace_use_java(workspace, home, err))
            return false;
    }
    g_autofree char *heads = g_strdup(head && head->java ? head->java : workspace->java);
    for (guint i = 0; i < workspace->synced->len; i++) {
        Tree *tree = workspace->synced->pdata[i];
        if (g_strcmp0(tree->java, heads) == 0)
            g_clear_pointer(&tree->java, g_free);
    }
    return true;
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
        if (state->tree.reused ? !adopt_earlier_build(workspace, state, err)
                               : !start_build(workspace, state, jobs[i], err))
            return false;
    }
    if (!data_start(workspace, err) || (building && !workspace->options.launch && !profiler_prefetch(workspace, err)))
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
        return follow_toolchains(workspace, err);
    g_propagate_error(err, g_steal_pointer(&first));
    return false;
}

// Opening a run's folder on the host, taking our turn there, and closing it.
#include "analysis/templates.h"
#include "remote/workspace/state.h"

#include <string.h>

enum { CLOSE_SECONDS = 5 };

static GBytes *host_script(void) {
    static const char *const PARTS[] = {"host/session.sh", "host/jobs.sh",     "host/gauge.sh",    "host/setup.sh",
                                        "host/tools.sh",   "host/assemble.sh", "host/trees.sh",    "host/build.sh",
                                        "host/data.sh",    "host/saved.sh",    "host/profiler.sh", "host/experiment.sh",
                                        "host/scenario.sh"};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        g_string_append(text, template_text(PARTS[i]));
    return g_string_free_to_bytes(g_string_append(text, "\"$@\"\n"));
}

static bool make_folder(Workspace *workspace, GError **err) {
    static const char BOOTSTRAP[] = "run=${XDG_CACHE_HOME:-$HOME/.cache}/jmhwhy/host/runs/$1; mkdir -p \"$run\" && "
                                    "run=$(cd \"$run\" && pwd -P) && cat >\"$run/$$\" && "
                                    "mv \"$run/$$\" \"$run/host.sh\" && exec sh \"$run/host.sh\" open_run";
    g_autofree char *id = g_strcanon(g_strdup(workspace->options.run_id), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    g_autoptr(GBytes) script = host_script();
    HostCommand command = {.argv = WORDS("sh", "-c", BOOTSTRAP, "open", id), .input = script};
    g_auto(HostResult) result = {0};
    if (!host_exec(workspace->host, &command, &result, err))
        return false;
    const char *reply = g_bytes_get_data(result.output, NULL);
    g_autofree char *cache = reply_value(reply, "cache");
    workspace->temp = reply_value(reply, "temp");
    if (result.status != 0 || !g_str_has_prefix(reply, "run=") || !cache || !workspace->temp) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_SETUP, "on %s: %s", workspace->host->name,
                    result.status ? result.errors
                                  : "the login shell prints text of its own; silence its start-up files");
        return false;
    }
    workspace->run = reply_value(reply, "run");
    workspace->script = g_strconcat(workspace->run, "/host.sh", NULL);
    workspace->scratch = g_strconcat(workspace->run, "/scratch", NULL);
    workspace->store = workspace->options.fresh ? g_strconcat(workspace->run, "/store", NULL) : g_strdup(cache);
    return true;
}

static bool take_turn(Workspace *workspace, GError **err) {
    Host *host = workspace->host;
    g_autofree char *absence = g_strdup_printf("%d", host->max_absence > 0 ? (int)host->max_absence + 1 : 0);
    if (!host_heartbeat(host, WORDS("sh", workspace->script, "heartbeat", absence), err))
        return false;
    for (bool told = false;; told = true) {
        g_autofree char *reply = script_ask(workspace, WORDS("take_turn", absence), REMOTE_ERROR_SETUP, err);
        if (!reply || *reply)
            return reply != NULL;
        if (!told)
            supervisor_notice(host->supervisor, NOTICE_PROGRESS, "waiting for another run on %s to end", host->name);
    }
}

static void tree_free(void *data) {
    TreeState *state = data;
    g_free(state->tree.name);
    g_free(state->tree.commit);
    g_free(state->tree.path);
    g_clear_pointer(&state->tree.recipe, recipe_free);
    g_clear_pointer(&state->own_recipe, recipe_free);
    g_free(state->tree.workdir);
    g_free(state->tree.java);
    g_strfreev(state->tree.warnings);
    g_strfreev(state->tree.lent);
    g_strfreev(state->tree.refused);
    g_clear_pointer(&state->lent, g_hash_table_unref);
    g_clear_pointer(&state->own, g_hash_table_unref);
    g_strfreev(state->tree.class_path);
    g_bytes_unref(state->tree.benchmark_list);
    g_free(state->slot);
    g_free(state);
}

static void answer_free(void *answer) {
    json_decref(answer);
}

Workspace *workspace_open(Host *host, const WorkspaceOptions *options, GError **err) {
    g_autoptr(Workspace) workspace = g_new(Workspace, 1);
    *workspace = (Workspace){.host = host,
                             .options = *options,
                             .trees = g_ptr_array_new_with_free_func(tree_free),
                             .synced = g_ptr_array_new(),
                             .stamp = g_strdup_printf("%08x %s", g_random_int(), options->run_id),
                             .answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, answer_free)};
    if (!make_folder(workspace, err))
        return NULL;
    if (take_turn(workspace, err))
        return g_steal_pointer(&workspace);
    workspace_close(workspace, false, NULL);
    return NULL;
}

bool workspace_settle(Workspace *workspace, GError **err) {
    return script_do(workspace, WORDS("settle"), REMOTE_ERROR_COMMAND, err);
}

bool workspace_close(Workspace *workspace, bool keep, GError **err) {
    if (!workspace || workspace->closed)
        return true;
    HostCommand command = {
        .argv = WORDS("close_run", keep ? "keep" : "remove"), .timeout = CLOSE_SECONDS, .last = true};
    g_autoptr(GBytes) output = script_call(workspace, command, REMOTE_ERROR_COMMAND, err);
    return workspace->closed = output != NULL;
}

void workspace_free(Workspace *workspace) {
    if (!workspace)
        return;
    for (size_t i = 0; workspace->data && i < workspace->options.data_count; i++) {
        g_free(workspace->data[i].folder);
        g_free(workspace->data[i].job);
    }
    void *owned[] = {workspace->run,
                     workspace->script,
                     workspace->scratch,
                     workspace->temp,
                     workspace->store,
                     workspace->stamp,
                     workspace->reused_from,
                     workspace->last_fork,
                     workspace->java_home,
                     workspace->java,
                     workspace->toolchain,
                     workspace->architecture,
                     workspace->kernel,
                     workspace->profiler,
                     workspace->data,
                     workspace->facts.identity,
                     workspace->facts.cpu,
                     workspace->facts.jdk,
                     workspace->build_java_home,
                     workspace->own_profiler};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
    g_ptr_array_unref(workspace->trees);
    g_ptr_array_unref(workspace->synced);
    g_hash_table_unref(workspace->answers);
    g_free(workspace);
}

Host *workspace_host(const Workspace *workspace) {
    return workspace->host;
}

const char *workspace_scratch(const Workspace *workspace) {
    return workspace->scratch;
}

const HostFacts *workspace_facts(const Workspace *workspace) {
    return &workspace->facts;
}

const Tree *workspace_tree(const Workspace *workspace, const char *name) {
    for (guint i = workspace->trees->len; i-- > 0;) {
        const TreeState *state = workspace->trees->pdata[i];
        if (g_str_equal(state->tree.name, name))
            return &state->tree;
    }
    return NULL;
}

char *workspace_workdir(const Workspace *workspace, const Tree *tree) {
    return g_build_filename(tree->path, workspace->options.workdir ? workspace->options.workdir : tree->workdir, NULL);
}

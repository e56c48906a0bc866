// From commits here to work trees there.
#include "analysis/text/plain.h"
#include "remote/git/contents.h"
#include "remote/workspace/data.h"

#include <string.h>

enum { KNOWN_COMMITS_USED = 4, SYNC_SECONDS = 3600 };

static char *slot_of(const Workspace *workspace, const TreeState *state) {
    const Tree *tree = &state->tree;
    const WorkspaceOptions *options = &workspace->options;
    g_autoptr(GStrvBuilder) key = g_strv_builder_new();
    g_strv_builder_add_many(key, JMHWHY_VERSION, tree->name, tree->commit, tree->recipe->command,
                            workspace->build_java_home, workspace->facts.jdk, workspace->toolchain,
                            options->workdir ? options->workdir : "", NULL);
    g_strv_builder_addv(key, (const char **)tree->recipe->parts);
    if (state->lent) {
        g_strv_builder_add(key, options->wish.head);
        words_add(key, options->wish.lent);
    }
    words_add(key, options->jars);
    if (options->launch)
        g_strv_builder_add(key, options->launch);
    for (size_t i = 0; i < options->data_count; i++) {
        g_strv_builder_add_many(key, workspace->data[i].folder, options->data[i].into, NULL);
        words_add(key, options->data[i].expect);
    }
    if (options->preload) {
        g_strv_builder_add(key, options->preload);
        words_add(key, options->java_args);
    }
    g_auto(GStrv) words = g_strv_builder_end(key);
    g_autofree char *digest = words_digest((const char *const *)words);
    return g_build_filename(workspace->store, "trees", digest, NULL);
}

// For the wanted benchmarks that the commit has, or else for all of its own. NULL if it has none.
static Recipe *recipe_without_lending(Repo *repo, const char *commit, const BuildWish *wish, GHashTable *own) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (guint i = 0; wish->sources && i < wish->sources->len; i++)
        if (!g_hash_table_contains(own, wish->sources->pdata[i]) || g_hash_table_lookup(own, wish->sources->pdata[i]))
            g_ptr_array_add(sources, wish->sources->pdata[i]);
    return sources->len > 0
               ? repo_detect_build(repo, commit, &(BuildWish){commit, sources, .packaged = wish->packaged}, NULL)
               : repo_detect_whole_build(repo, commit, wish->packaged, NULL);
}

static TreeState *add_tree(Workspace *workspace, Repo *repo, const TreeSpec *spec, GError **err) {
    TreeState *state = (TreeState *)workspace_tree(workspace, spec->name);
    if (state && g_str_equal(state->tree.commit, spec->commit))
        return state;
    if (!repo_check_complete(repo, spec->commit, err))
        return NULL;
    const char *configured = workspace->options.build;
    const BuildWish *wish = &workspace->options.wish;
    Recipe *recipe = configured ? recipe_of_command(configured) : repo_detect_build(repo, spec->commit, wish, err);
    if (!recipe)
        return NULL;
    state = g_new0(TreeState, 1);
    state->tree = (Tree){.name = g_strdup(spec->name), .commit = g_strdup(spec->commit), .recipe = recipe};
    if (wish->lent && wish->lent->len > 0 && !g_str_equal(spec->commit, wish->head)) {
        state->lent = repo_read_files(repo, wish->head, wish->lent, NULL); // both commits are known to be complete
        state->own = repo_read_files(repo, spec->commit, wish->lent, NULL);
        state->own_recipe = configured ? NULL : recipe_without_lending(repo, spec->commit, wish, state->own);
    }
    state->slot = slot_of(workspace, state);
    state->tree.path = g_build_filename(state->slot, "src", NULL);
    g_ptr_array_add(workspace->trees, state);
    return state;
}

static char *survey(Workspace *workspace, GError **err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "survey", workspace->store, NULL);
    for (guint i = 0; i < workspace->synced->len; i++)
        g_strv_builder_add(builder, ((TreeState *)workspace->synced->pdata[i])->slot);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return script_ask(workspace, (const char *const *)words, REMOTE_ERROR_COMMAND, err);
}

// Of the commits that the host has, the newest few that this clone has too: each costs a walk of its tree.
static GStrv shared_commits(Repo *repo, GStrv known) {
    g_autoptr(GStrvBuilder) shared = g_strv_builder_new();
    for (int count = 0; *known && count < KNOWN_COMMITS_USED; known++) {
        if (repo_check_complete(repo, *known, NULL)) {
            g_strv_builder_add(shared, *known);
            count++;
        }
    }
    return g_strv_builder_end(shared);
}

static bool send_commits(Workspace *workspace, Repo *repo, const GPtrArray *trees, GStrv known, Pack *early,
                         GError **err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool early_fits = early && workspace->has_zstd;
    for (guint i = 0; i < trees->len; i++) {
        const char *commit = ((const Tree *)trees->pdata[i])->commit;
        if (!g_strv_contains((const char *const *)known, commit)) {
            g_strv_builder_add(builder, commit);
            early_fits = early_fits && pack_holds(early, commit);
        }
    }
    g_auto(GStrv) lacking = g_strv_builder_end(builder);
    if (!*lacking)
        return true;
    g_auto(GStrv) shared = shared_commits(repo, known);
    g_autoptr(Pack) pack = NULL;
    if (!early_fits || *shared)
        pack = pack_start(repo, (const char *const *)lacking, (const char *const *)shared,
                          workspace->has_zstd ? PACK_ZSTD : PACK_DEFLATE);
    GBytes *stream = pack_finish(pack ? pack : early, err);
    if (!stream)
        return false;
    g_auto(GStrv) argv = words_join(WORDS("receive", workspace->store, workspace->has_zstd ? "zstd -dcq" : "cat"),
                                    (const char *const *)lacking);
    HostCommand command = {.argv = (const char *const *)argv, .input = stream, .timeout = SYNC_SECONDS};
    g_autoptr(GBytes) output = script_call(workspace, command, REMOTE_ERROR_COMMAND, err);
    return output != NULL;
}

static void add_extras(GString *extras, const char *kind, const GPtrArray *entries, const Tree *tree) {
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        g_string_append_printf(extras, "%s%c%s%c%s/%s%c", kind, '\0', git_oid_tostr_s(&entry->id), '\0', tree->path,
                               entry->path, '\0');
    }
}

static bool check_out(Workspace *workspace, Repo *repo, const GPtrArray *trees, GError **err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "make_trees", workspace->store, NULL);
    GString *extras = g_string_new(NULL);
    for (guint i = 0; i < trees->len; i++) {
        const TreeState *state = trees->pdata[i];
        const Contents *contents = repo_contents(repo, state->tree.commit, NULL);
        g_strv_builder_add_many(builder, state->tree.commit, state->slot, NULL);
        add_extras(extras, "submodule", contents->submodules, &state->tree);
        add_extras(extras, "lfs", contents->lfs_files, &state->tree);
    }
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autoptr(GBytes) input = g_string_free_to_bytes(extras);
    HostCommand command = {.argv = (const char *const *)argv, .input = input, .timeout = SYNC_SECONDS};
    g_autoptr(GBytes) output = script_call(workspace, command, REMOTE_ERROR_COMMAND, err);
    return output != NULL;
}

// The run whose one attempt built all the trees, or NULL.
static char *common_builder(const char *reply) {
    g_auto(GStrv) stamps = reply_values(reply, "stamp");
    for (char **stamp = stamps; *stamp; stamp++)
        if (!g_str_equal(*stamp, *stamps))
            return NULL;
    const char *run = *stamps ? strchr(*stamps, ' ') : NULL;
    return run ? plain_text(run + 1) : NULL;
}

const char *workspace_reused_from(const Workspace *workspace) {
    return workspace->reused_from;
}

bool workspace_sync(Workspace *workspace, Repo *repo, const TreeSpec *specs, size_t count, Pack *pack, GError **err) {
    bool first = workspace->trees->len == 0;
    g_ptr_array_set_size(workspace->synced, 0);
    if (!data_identify(workspace, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        TreeState *state = add_tree(workspace, repo, &specs[i], err);
        if (!state)
            return false;
        g_ptr_array_add(workspace->synced, state);
    }
    g_autofree char *reply = survey(workspace, err);
    if (!reply)
        return false;
    if (first)
        workspace->reused_from = common_builder(reply);
    g_auto(GStrv) known = reply_values(reply, "known");
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        TreeState *state = workspace->synced->pdata[i];
        if (!state->tree.class_path && !(state->tree.reused = first && workspace->reused_from))
            g_ptr_array_add(missing, state);
    }
    return missing->len == 0 ||
           (send_commits(workspace, repo, missing, known, pack, err) && check_out(workspace, repo, missing, err));
}

#include "orchestrator/run/attempt.h"

#include "orchestrator/config/committed.h"
#include "orchestrator/config/filters.h"
#include "orchestrator/config/secrets.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/trust.h"
#include "orchestrator/store/runs.h"

// What the user chose to measure. Each selection has a comment of its own on the pull request.
static char *describe_selection(const Request *request) {
    const RunOptions *options = request->options;
    GString *text = g_string_new(request->rows ? "flagged" : "");
    if (options->scenario)
        g_string_append_printf(text, " scenario %s", options->scenario);
    if (options->tier)
        g_string_append_printf(text, " tier %s", config_tier_named(request->config, options->tier, NULL)->name);
    if (options->bench)
        g_string_append_printf(text, " bench %s", options->bench);
    if (options->affected)
        g_string_append(text, " affected");
    return g_strchug(g_string_free(text, FALSE));
}

static bool begin(const Request *request, RunStore *store, Control *control, GError **err) {
    Attempt attempt = {control->started, request->target, run_options_save(request->options)};
    return store_add_attempt(store, &attempt, err) && control_set_store(control, store, err);
}

RunStore *attempt_start(const Request *request, Control *control, GError **err) {
    const RunOptions *options = request->options;
    const char *base = request->commits[ARM_BASE], *head = request->commits[ARM_HEAD];
    g_autofree char *root = runs_root(), *id = options->id ? g_strdup(options->id) : runs_new_id();
    g_autofree char *folder =
        options->out ? g_canonicalize_filename(options->out, NULL) : g_build_filename(root, id, NULL);
    g_autofree char *selection = describe_selection(request);
    g_autofree char *command = run_options_repeat(options, request->pr, base, head, request->target);
    g_autofree char *config = options->config ? g_canonicalize_filename(options->config, NULL) : NULL;
    RunRecord record = {.id = id,
                        .command = command,
                        .selection = selection,
                        .root = repo_root(request->repo),
                        .repository = request->github ? github_repository(request->github) : NULL,
                        .repository_url = request->github ? github_repository_url(request->github) : NULL,
                        .config = config,
                        .pr = request->pr,
                        .pull_head = request->pull ? request->pull->head_sha : NULL,
                        .from_fork = request->from_fork,
                        .posts = request->posts,
                        .commits = {base, head},
                        .target = request->target,
                        .rows = request->rows,
                        .earlier = request->earlier,
                        .options = run_options_save(options)};
    g_autoptr(RunStore) store = store_create(folder, &record, request->config, request->filters, err);
    return store && begin(request, store, control, err) ? g_steal_pointer(&store) : NULL;
}

// Uncommitted edits are in no repository, so they must still be in the work tree.
static bool recall_commits(Request *request, const RunRecord *record, GError **err) {
    const char *root = record->root, *head = record->commits[ARM_HEAD];
    if (!(request->repo = repo_open(root && g_file_test(root, G_FILE_TEST_IS_DIR) ? root : ".", err)) ||
        !(request->commits[ARM_BASE] = repo_resolve(request->repo, record->commits[ARM_BASE], err)))
        return false;
    request->commits[ARM_HEAD] =
        request->options->dirty ? repo_commit_dirty(request->repo, err) : repo_resolve(request->repo, head, err);
    if (!request->commits[ARM_HEAD] || g_str_equal(request->commits[ARM_HEAD], head))
        return request->commits[ARM_HEAD];
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                "the uncommitted edits that this run measured have changed; start a new run with --dirty");
    return false;
}

// The configuration that a run began with was the file of --config, the work tree's, or a trusted commit's. Another
// branch may be checked out by now, so each is tried.
static bool recall_secrets(Request *request, const RunRecord *record, GError **err) {
    Repo *repo = request->repo;
    g_autofree char *foreign = trust_foreign_source(request, "HEAD"), *branch = repo_default_branch(repo);
    g_autofree char *tip = branch ? repo_resolve_branch(repo, branch, NULL) : NULL;
    bool own = !record->from_fork && !request->event->in_actions;
    g_autoptr(Config) file = config_load(record->config, own && !foreign ? repo_root(repo) : NULL, NULL);
    const char *commits[] = {own ? request->commits[ARM_HEAD] : NULL, tip, own ? request->commits[ARM_BASE] : NULL};
    config_restore_secrets(request->config, file, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(commits); i++) {
        g_autoptr(Config) committed = commits[i] ? config_load_committed(repo, commits[i], "", NULL) : NULL;
        config_restore_secrets(request->config, committed, NULL);
    }
    return config_restore_secrets(request->config, file, err);
}

bool attempt_recall(Request *request, RunStore *store, Control *control, GError **err) {
    RunOptions *options = request->options;
    const RunRecord *record = &store->record;
    run_options_inherit_limits(options, store_last_attempt(store).options);
    run_options_inherit(options, record->options);
    request->pr = record->pr;
    request->from_fork = record->from_fork;
    request->posts = record->posts && !options->no_post;
    request->rows = options->flagged && record->rows ? g_ptr_array_ref(record->rows) : NULL;
    request->config = options->config ? config_load(options->config, NULL, err) : store_take_config(store);
    if (!request->config || (options->tier && !config_tier_named(request->config, options->tier, err)) ||
        (request->posts && !(request->github = github_new(record->repository, &control->supervisor, err))) ||
        !recall_commits(request, record, err) ||
        (!options->config && config_has_hidden_secrets(request->config) && !recall_secrets(request, record, err)))
        return false;
    request->filters =
        options->config ? config_filters(request->config, repo_root(request->repo), err) : store_take_filters(store);
    return request->filters;
}

bool attempt_resume(const Request *request, RunStore *store, Control *control, GError **err) {
    if (!store_resume(store, request->config, request->filters, err))
        return false;
    const char *server = store_unsettled_lease(store, NULL).name;
    if (server && !control->lease) // only a run that rents again settles the lease of an earlier attempt
        progress_say("warning: the earlier server %s may still be billed; `jmhwhy reap --run %s` deletes it", server,
                     store->record.id);
    return begin(request, store, control, err);
}

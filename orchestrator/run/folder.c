#include "orchestrator/run/folder.h"

#include "orchestrator/config/filters.h"
#include "orchestrator/files.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/store/runs.h"

char *run_folder_path(const Run *run, const char *name) {
    return g_build_filename(run->folder, name, NULL);
}

static bool write_settings(const Run *run, GError **err) {
    g_autofree char *settings = run_folder_path(run, STORED_SETTINGS);
    g_autofree char *filters = run_folder_path(run, STORED_FILTERS);
    g_autofree char *logs = run_folder_path(run, "logs");
    g_autoptr(json_t) config = config_to_json(run->config);
    return file_write_json(settings, config, err) && file_write(filters, filters_text(run->filters), -1, err) &&
           folder_make(logs, err);
}

// What the user chose to measure. Each selection has a comment of its own on the pull request.
static char *describe_selection(const Run *run) {
    const RunOptions *options = run->options;
    GString *text = g_string_new(run->rows ? "flagged" : "");
    if (options->tier)
        g_string_append_printf(text, " tier %s", config_tier_named(run->config, options->tier, NULL)->name);
    if (options->bench)
        g_string_append_printf(text, " bench %s", options->bench);
    return g_strchug(g_string_free(text, FALSE));
}

static json_t *describe_subject(const Run *run) {
    g_autofree char *selection = describe_selection(run);
    g_autofree char *command =
        run_options_repeat(run->options, run->pr, run->commits[ARM_BASE], run->commits[ARM_HEAD], run->target);
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:i, s:b, s:b, s:s, s:s, s:o, s:o, s:O?, s:O?, s:o}", "id", run->id,
                     "command", json_text(command), "root", json_text(repo_root(run->repo)), "repository",
                     json_text(run->github ? github_repository(run->github) : NULL), "repository_url",
                     json_text(run->github ? github_repository_url(run->github) : NULL), "pr", run->pr, "from_fork",
                     run->from_fork, "posts", run->posts, "base", run->commits[ARM_BASE], "head",
                     run->commits[ARM_HEAD], "target", json_text(run->target), "selection", json_text(selection),
                     "rows", run->rows, "earlier", run->earlier, "options", run_options_save(run->options));
}

static bool begin_attempt(Run *run, GError **err) {
    json_t *attempt = json_pack("{s:f, s:o, s:o}", "started", run->started, "target", json_text(run->target), "options",
                                run_options_save(run->options));
    if (!run_record(run, "attempt", attempt, err))
        return false;
    size_t i;
    json_t *entry;
    json_array_foreach(run->unrecorded, i, entry)
        if (!run_record(run, json_get_text(entry, "event"), json_incref(entry), err))
            return false;
    return true;
}

bool run_folder_start(Run *run, GError **err) {
    g_autofree char *root = runs_root();
    run->id = run->options->id ? g_strdup(run->options->id) : runs_new_id();
    run->folder =
        run->options->out ? g_canonicalize_filename(run->options->out, NULL) : g_build_filename(root, run->id, NULL);
    g_autoptr(Journal) journal = journal_open(run->folder, err);
    if (!journal)
        return false;
    if (journal_last(journal_entries(journal), "subject")) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                    "%s already holds a run; go on with it by --resume, or give --out a new folder", run->folder);
        return false;
    }
    if (!write_settings(run, err) || !journal_add(journal, "subject", describe_subject(run), err))
        return false;
    run->journal = g_steal_pointer(&journal);
    return begin_attempt(run, err);
}

// Uncommitted edits are in no repository, so they must still be in the work tree.
static bool recall_commits(Run *run, const json_t *subject, GError **err) {
    const char *root = json_get_text(subject, "root"), *head = json_get_text(subject, "head");
    if (!(run->repo = repo_open(root && g_file_test(root, G_FILE_TEST_IS_DIR) ? root : ".", err)) ||
        !(run->commits[ARM_BASE] = repo_resolve(run->repo, json_get_text(subject, "base"), err)))
        return false;
    run->commits[ARM_HEAD] =
        run->options->dirty ? repo_commit_dirty(run->repo, err) : repo_resolve(run->repo, head, err);
    if (!run->commits[ARM_HEAD] || g_str_equal(run->commits[ARM_HEAD], head))
        return run->commits[ARM_HEAD];
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                "the uncommitted edits that this run measured have changed; start a new run with --dirty");
    return false;
}

bool run_folder_recall(Run *run, char **target, GError **err) {
    RunOptions *options = run->options;
    g_autoptr(Stored) stored = (run->folder = runs_find(options->resume, err)) ? stored_open(run->folder, err) : NULL;
    const json_t *subject = stored ? stored_subject(stored, err) : NULL;
    if (!subject)
        return false;
    const json_t *attempt = journal_last(stored->entries, "attempt");
    run_options_inherit_limits(options, json_object_get(attempt, "options"));
    run_options_inherit(options, json_object_get(subject, "options"));
    run->id = g_strdup(json_get_text(subject, "id"));
    run->pr = (int)json_get_integer(subject, "pr");
    run->from_fork = json_get_flag(subject, "from_fork");
    run->posts = json_get_flag(subject, "posts") && !options->no_post;
    run->rows = options->flagged ? json_incref(json_object_get(subject, "rows")) : NULL;
    run->config = options->config ? config_load(options->config, NULL, err) : g_steal_pointer(&stored->config);
    if (!run->config || (options->tier && !config_tier_named(run->config, options->tier, err)) ||
        (run->posts && !(run->github = github_new(json_get_text(subject, "repository"), &run->supervisor, err))))
        return false;
    *target = g_strdup(json_get_text(attempt, "target"));
    if (!recall_commits(run, subject, err))
        return false;
    run->filters =
        options->config ? config_filters(run->config, repo_root(run->repo), err) : g_steal_pointer(&stored->filters);
    return run->filters;
}

// Only a run that rents again settles the lease of an earlier attempt.
static void recall_server(const Run *run) {
    const json_t *entries = journal_entries(run->journal);
    const json_t *begun = journal_last(entries, "lease"), *ended = journal_last(entries, "lease_ended");
    if (begun && !run->lease && g_strcmp0(json_get_text(begun, "name"), json_get_text(ended, "name")) != 0)
        progress_say("warning: the earlier server %s may still be billed; `jmhwhy reap --run %s` deletes it",
                     json_get_text(begun, "name"), run->id);
}

bool run_folder_continue(Run *run, GError **err) {
    if (!(run->journal = journal_open(run->folder, err)))
        return false;
    recall_server(run);
    return write_settings(run, err) && begin_attempt(run, err);
}

#include "orchestrator/run/find.h"

#include "orchestrator/config/committed.h"
#include "orchestrator/config/filters.h"
#include "orchestrator/files.h"
#include "orchestrator/run/attempt.h"
#include "orchestrator/run/pull.h"
#include "orchestrator/run/rows.h"
#include "orchestrator/run/scenarios.h"
#include "orchestrator/run/trust.h"
#include "orchestrator/store/runs.h"
#include "remote/error.h"

// The branch that the pull request goes into, whatever a configuration says.
static char *natural_base_branch(Request *request, GError **err) {
    const char *known = request->pull ? request->pull->base_ref : request->event->base_ref;
    char *branch = known ? g_strdup(known) : repo_default_branch(request->repo);
    if (!branch)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "there is no pull request or default branch to compare with; give --base, or set `base_branch`");
    return branch;
}

// A file of the settings: from that commit, or with none from the work tree. NULL without an error if it is absent.
static GBytes *read_setting(Request *request, const char *commit, const char *name, GError **err) {
    if (commit)
        return repo_read_file(request->repo, commit, name, err);
    g_autofree char *path = g_canonicalize_filename(name, repo_root(request->repo));
    return g_file_test(path, G_FILE_TEST_EXISTS) ? file_read(path, err) : NULL;
}

static bool load_filters(Request *request, const char *commit, GError **err) {
    const char *name = request->config->profile.filters;
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = name ? read_setting(request, commit, name, &problem) : NULL;
    if (name && !bytes) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG, "`profile.filters` names %s: %s", name,
                    problem ? problem->message : "there is no such file");
        return false;
    }
    request->filters = filters_decode(bytes, name, request->config->profile.background, err);
    return request->filters;
}

// The configuration names commands, hosts and limits, so a pull request that nobody has vouched for does not set it.
// The work tree may be a fork's even while another commit is measured.
static bool load_settings(Request *request, Control *control, GError **err) {
    const RunOptions *options = request->options;
    bool distrusted = request->from_fork || request->event->in_actions;
    g_autofree char *source =
        distrusted || !(options->head || options->pr) ? NULL : trust_foreign_source(request, "HEAD");
    distrusted |= source != NULL;
    g_autofree char *branch = distrusted ? natural_base_branch(request, options->config ? NULL : err) : NULL;
    g_autofree char *trusted = branch ? repo_resolve_branch(request->repo, branch, options->config ? NULL : err) : NULL;
    if (options->config || !distrusted)
        request->config = config_load(options->config, repo_root(request->repo), err);
    else if (trusted)
        request->config = config_load_committed(request->repo, trusted, branch, err);
    if (request->config && !options->config && (source || request->fork_source))
        control_remark(control, REMARK_NOTE,
                       "The configuration is that of `%s`, since the work tree or head holds a fork's commits.",
                       branch);
    return request->config && (!trusted || config_check_links(request->config, request->repo, trusted, err)) &&
           load_filters(request, options->config ? NULL : trusted, err) &&
           (!options->tier || config_tier_named(request->config, options->tier, err));
}

static void note_withheld(const Repo *repo, Control *control) {
    const GPtrArray *paths = repo_withheld(repo);
    for (guint i = 0; i < paths->len; i++)
        control_remark(
            control, REMARK_WARNING,
            "The untracked file `%s` seems to hold secrets, so it is left out; `git add` it to have it measured.",
            (const char *)paths->pdata[i]);
}

static char *find_head(Request *request, GError **err) {
    const RunOptions *options = request->options;
    if (options->dirty)
        return repo_commit_dirty(request->repo, err);
    if (options->head || request->event->head)
        return repo_resolve(request->repo, options->head ? options->head : request->event->head, err);
    bool named = options->pr || request->event->pr;
    if (!named || (!request->event->in_actions && pull_is_checked_out(request)))
        return repo_resolve(request->repo, "HEAD", err);
    char *head = repo_resolve(request->repo, request->pull->head_sha, NULL);
    if (!head)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "this clone lacks %.12s, the head of pull request %d; run `git fetch origin pull/%d/head`",
                    request->pull->head_sha, request->pr, request->pr);
    return head;
}

// A shallow clone may hold the merge base without the history that leads to it, and then GitHub knows which it is.
static char *merge_base_from_github(Request *request, const char *branch) {
    g_autofree char *id =
        request->pull ? github_merge_base(request->github, branch, request->commits[ARM_HEAD], NULL) : NULL;
    return id ? repo_resolve(request->repo, id, NULL) : NULL;
}

static char *merge_base_with_branch(Request *request, GError **err) {
    const char *configured = request->config->base_branch;
    g_autofree char *branch = configured ? g_strdup(configured) : natural_base_branch(request, err);
    if (!branch)
        return NULL;
    // GitHub's tip of the branch is the truer one, where this clone has it: a stale origin/main gives too old a base.
    bool is_pull_base = request->pull && g_str_equal(branch, request->pull->base_ref) && request->pull->base_sha;
    g_autoptr(GError) problem = NULL;
    g_autofree char *tip = repo_resolve_branch(request->repo, branch, &problem);
    g_autofree char *pull_tip = is_pull_base ? repo_resolve(request->repo, request->pull->base_sha, NULL) : NULL;
    g_autofree char *shared = tip && pull_tip ? repo_merge_base(request->repo, tip, pull_tip, NULL) : NULL;
    const char *newest = pull_tip && (!tip || g_strcmp0(shared, tip) == 0) ? pull_tip : tip;
    char *base =
        newest ? repo_merge_base(request->repo, newest, request->commits[ARM_HEAD], problem ? NULL : &problem) : NULL;
    if (!base && !(base = merge_base_from_github(request, branch)))
        g_propagate_error(err, g_steal_pointer(&problem));
    return base;
}

static char *find_base(Request *request, Control *control, GError **err) {
    const char *ref = request->options->base;
    if (!ref)
        return merge_base_with_branch(request, err);
    g_autofree char *named = repo_resolve(request->repo, ref, err);
    if (!named || repo_ref_is_id(ref, named))
        return g_steal_pointer(&named);
    char *base = repo_merge_base(request->repo, named, request->commits[ARM_HEAD], err);
    if (base && !g_str_equal(base, named))
        control_remark(control, REMARK_NOTE,
                       "Base is %.10s, where head left `%s`; give --base a commit id to use just that commit.", base,
                       ref);
    return base;
}

static bool find_commits_and_settings(Request *request, Control *control, GError **err) {
    if (!(request->commits[ARM_HEAD] = find_head(request, err)))
        return false;
    note_withheld(request->repo, control);
    trust_check_commit(request, request->commits[ARM_HEAD]);
    if (!load_settings(request, control, err) || !(request->commits[ARM_BASE] = find_base(request, control, err)))
        return false;
    if (request->options->base) // which need not be an ancestor of head
        trust_check_commit(request, request->commits[ARM_BASE]);
    if (g_str_equal(request->commits[ARM_BASE], request->commits[ARM_HEAD])) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_SAME_COMMIT, "head and base are the same commit, %.10s",
                    request->commits[ARM_HEAD]);
        return false;
    }
    if (request->pull && !request->options->dirty && !g_str_equal(request->commits[ARM_HEAD], request->pull->head_sha))
        control_remark(control, REMARK_WARNING, "This run measures %.10s, but the pull request's head is %.10s.",
                       request->commits[ARM_HEAD], request->pull->head_sha);
    return true;
}

static bool choose_target(Request *request, const char *fallback, GError **err) {
    const char *on = request->options->on;
    request->target = g_strdup(on ? on : fallback ? fallback : request->event->in_actions ? "hetzner" : "local");
    return trust_check_target(request, err);
}

// A dispatch carries no labels, so the pull request's own are looked at too.
static void heed_labels(Request *request) {
    for (char **label = request->pull ? request->pull->labels : NULL; request->event->in_actions && label && *label;
         label++)
        if (!request->event->skip && actions_label_skips(*label))
            request->event->skip = g_strdup_printf("The pull request has the label `%s`.", *label);
}

static bool recall(Request *request, Control *control, RunStore **resumed, GError **err) {
    g_autofree char *folder = runs_find(request->options->resume, err);
    return folder && (*resumed = store_open(folder, err)) && attempt_recall(request, *resumed, control, err) &&
           scenarios_settle(request, err) && choose_target(request, store_last_attempt(*resumed).target, err);
}

bool request_find(Request *request, Control *control, RunStore **resumed, GError **err) {
    if (!request->event && !(request->event = actions_event_read(err)))
        return false;
    if (request->options->resume)
        return recall(request, control, resumed, err);
    if (request->event->skip)
        return true;
    if (!request->options->tier && !request->options->scenario)
        request->options->tier = g_strdup(request->event->tier);
    request->options->affected |= request->event->affected && !request->options->scenario;
    if (!(request->repo = repo_open(".", err)) || !pull_find(request, control, err))
        return false;
    heed_labels(request);
    if (request->event->skip)
        return true;
    if (!find_commits_and_settings(request, control, err) || !scenarios_settle(request, err) ||
        !rows_find(request, control, err))
        return false;
    return choose_target(request, request->config->target, err);
}

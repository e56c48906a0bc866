#include "orchestrator/run/subject.h"

#include "orchestrator/config/filters.h"
#include "orchestrator/files.h"
#include "orchestrator/run/folder.h"
#include "orchestrator/run/pull.h"
#include "orchestrator/run/rows.h"
#include "remote/error.h"

// The branch that the pull request goes into, whatever a configuration says.
static char *natural_base_branch(Run *run, GError **err) {
    const char *known = run->pull ? run->pull->base_ref : run->event->base_ref;
    char *branch = known ? g_strdup(known) : repo_default_branch(run->repo);
    if (!branch)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "there is no pull request or default branch to compare with; give --base, or set `base_branch`");
    return branch;
}

// A file of the settings: from that commit, or with none from the work tree. NULL without an error if it is absent.
static GBytes *read_setting(Run *run, const char *commit, const char *name, GError **err) {
    if (commit)
        return repo_read_file(run->repo, commit, name, err);
    g_autofree char *path = g_canonicalize_filename(name, repo_root(run->repo));
    return g_file_test(path, G_FILE_TEST_EXISTS) ? file_read(path, err) : NULL;
}

static bool load_filters(Run *run, const char *commit, GError **err) {
    const char *name = run->config->profile.filters;
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = name ? read_setting(run, commit, name, &problem) : NULL;
    if (name && !bytes) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG, "`profile.filters` names %s: %s", name,
                    problem ? problem->message : "there is no such file");
        return false;
    }
    run->filters = filters_decode(bytes, name, run->config->profile.background, err);
    return run->filters;
}

static Config *load_committed(Run *run, const char *commit, const char *branch, GError **err) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = read_setting(run, commit, CONFIG_FILE, &problem);
    if (problem) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
    g_autofree char *origin = g_strconcat(branch, ":" CONFIG_FILE, NULL);
    gsize size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return config_parse(text ? text : "", size, origin, err);
}

// The configuration names commands, hosts and limits, so a pull request that nobody has vouched for does not set it.
static bool load_settings(Run *run, GError **err) {
    g_autofree char *commit = NULL;
    if (run->options->config || !(run->from_fork || run->event->in_actions)) {
        run->config = config_load(run->options->config, repo_root(run->repo), err);
    } else {
        g_autofree char *branch = natural_base_branch(run, err);
        commit = branch ? repo_resolve_branch(run->repo, branch, err) : NULL;
        run->config = commit ? load_committed(run, commit, branch, err) : NULL;
    }
    return run->config && load_filters(run, commit, err) &&
           (!run->options->tier || config_tier_named(run->config, run->options->tier, err));
}

static char *find_head(Run *run, GError **err) {
    const RunOptions *options = run->options;
    if (options->dirty)
        return repo_commit_dirty(run->repo, err);
    if (options->head || run->event->head)
        return repo_resolve(run->repo, options->head ? options->head : run->event->head, err);
    bool named = options->pr || run->event->pr;
    if (!named || (!run->event->in_actions && pull_is_checked_out(run)))
        return repo_resolve(run->repo, "HEAD", err);
    char *head = repo_resolve(run->repo, run->pull->head_sha, NULL);
    if (!head)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "this clone lacks %.12s, the head of pull request %d; run `git fetch origin pull/%d/head`",
                    run->pull->head_sha, run->pr, run->pr);
    return head;
}

// A shallow clone may hold the merge base without the history that leads to it, and then GitHub knows which it is.
static char *merge_base_from_github(Run *run, const char *branch) {
    g_autofree char *id = run->pull ? github_merge_base(run->github, branch, run->commits[ARM_HEAD], NULL) : NULL;
    return id ? repo_resolve(run->repo, id, NULL) : NULL;
}

static char *merge_base_with_branch(Run *run, GError **err) {
    const char *configured = run->config->base_branch;
    g_autofree char *branch = configured ? g_strdup(configured) : natural_base_branch(run, err);
    if (!branch)
        return NULL;
    // GitHub's tip of the branch is the truer one, where this clone has it: a stale origin/main gives too old a base.
    bool is_pull_base = run->pull && g_str_equal(branch, run->pull->base_ref) && run->pull->base_sha;
    g_autoptr(GError) problem = NULL;
    g_autofree char *tip = repo_resolve_branch(run->repo, branch, &problem);
    g_autofree char *pull_tip = is_pull_base ? repo_resolve(run->repo, run->pull->base_sha, NULL) : NULL;
    g_autofree char *shared = tip && pull_tip ? repo_merge_base(run->repo, tip, pull_tip, NULL) : NULL;
    const char *newest = pull_tip && (!tip || g_strcmp0(shared, tip) == 0) ? pull_tip : tip;
    char *base = newest ? repo_merge_base(run->repo, newest, run->commits[ARM_HEAD], problem ? NULL : &problem) : NULL;
    if (!base && !(base = merge_base_from_github(run, branch)))
        g_propagate_error(err, g_steal_pointer(&problem));
    return base;
}

static char *find_base(Run *run, GError **err) {
    const char *ref = run->options->base;
    if (!ref)
        return merge_base_with_branch(run, err);
    g_autofree char *named = repo_resolve(run->repo, ref, err);
    if (!named || (strlen(ref) >= 7 && g_ascii_strncasecmp(named, ref, strlen(ref)) == 0))
        return g_steal_pointer(&named);
    char *base = repo_merge_base(run->repo, named, run->commits[ARM_HEAD], err);
    if (base && !g_str_equal(base, named))
        run_remark(run, "note", "Base is %.10s, where head left `%s`; give --base a commit id to use just that commit.",
                   base, ref);
    return base;
}

static bool find_commits(Run *run, GError **err) {
    if (!(run->commits[ARM_HEAD] = find_head(run, err)) || !(run->commits[ARM_BASE] = find_base(run, err)))
        return false;
    if (g_str_equal(run->commits[ARM_BASE], run->commits[ARM_HEAD])) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_SAME_COMMIT, "head and base are the same commit, %.10s",
                    run->commits[ARM_HEAD]);
        return false;
    }
    if (run->pull && !run->options->dirty && !g_str_equal(run->commits[ARM_HEAD], run->pull->head_sha))
        run_remark(run, "warning", "This run measures %.10s, but the pull request's head is %.10s.",
                   run->commits[ARM_HEAD], run->pull->head_sha);
    return true;
}

static bool choose_target(Run *run, const char *fallback, GError **err) {
    const char *on = run->options->on;
    run->target = g_strdup(on ? on : fallback ? fallback : run->event->in_actions ? "hetzner" : "local");
    if (!run->from_fork || run_is_idle(run) || !g_str_equal(run->target, "local") || (on && !run->event->in_actions))
        return true;
    g_set_error(err, RUN_ERROR, RUN_ERROR_UNTRUSTED, "pull request %d comes from a fork, and its code would run on %s",
                run->pr, run->event->in_actions ? "the runner, which is never allowed" : "this machine");
    return false;
}

// A dispatch carries no labels, so the pull request's own are looked at too.
static void heed_labels(Run *run) {
    for (char **label = run->pull ? run->pull->labels : NULL; run->event->in_actions && label && *label; label++)
        if (!run->event->skip && actions_label_skips(*label))
            run->event->skip = g_strdup_printf("The pull request has the label `%s`.", *label);
}

bool subject_find(Run *run, GError **err) {
    if (!run->event && !(run->event = actions_event_read(err)))
        return false;
    if (run->options->resume) {
        g_autofree char *target = NULL;
        return run_folder_recall(run, &target, err) && choose_target(run, target, err);
    }
    if (run->event->skip)
        return true;
    if (!run->options->tier)
        run->options->tier = g_strdup(run->event->tier);
    if (!(run->repo = repo_open(".", err)) || !pull_find(run, err))
        return false;
    heed_labels(run);
    if (run->event->skip)
        return true;
    if (!load_settings(run, err) || !find_commits(run, err) || !rows_find(run, err))
        return false;
    return choose_target(run, run->config->target, err);
}

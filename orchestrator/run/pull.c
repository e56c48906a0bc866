#include "orchestrator/run/pull.h"

#include "orchestrator/run/progress.h"

static GStrv candidate_repositories(Run *run) {
    const char *given = g_getenv("GITHUB_REPOSITORY");
    return given && *given ? g_strdupv((char *[]){(char *)given, NULL}) : repo_slugs(run->repo);
}

static GitHubPull *look_up_branch(Run *run, GError **err) {
    g_autofree char *pushed = NULL;
    g_autofree char *owner = repo_push_slug(run->repo, &pushed);
    g_autofree char *branch = repo_branch(run->repo);
    if (owner)
        g_strdelimit(owner, "/", '\0');
    return github_pull_of_branch(run->github, owner, pushed ? pushed : branch, err);
}

static GitHubPull *look_up(Run *run, GError **err) {
    int number = run->options->pr ? run->options->pr : run->event->pr;
    if (number)
        return github_pull(run->github, number, err);
    g_autofree char *branch = repo_branch(run->repo);
    g_autoptr(GError) problem = NULL;
    GitHubPull *pull = branch && !run->options->head ? look_up_branch(run, &problem) : NULL;
    if (pull)
        return pull;
    if (problem && !g_error_matches(problem, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
    // A fork's branch that was checked out under another name, or a detached HEAD.
    g_autofree char *commit = repo_resolve(run->repo, run->options->head ? run->options->head : "HEAD", err);
    pull = commit ? github_pull_of_commit(run->github, commit, problem ? NULL : err) : NULL;
    if (commit && !pull && problem)
        g_propagate_error(err, g_steal_pointer(&problem));
    return pull;
}

static bool search(Run *run, char **repositories, GError **err) {
    g_autoptr(GError) first = NULL;
    for (char **repository = repositories; *repository; repository++) {
        g_autoptr(GError) problem = NULL;
        g_clear_pointer(&run->github, github_free);
        if (!(run->github = github_new(*repository, &run->supervisor, err)))
            return false;
        if ((run->pull = look_up(run, &problem)))
            return true;
        if (!g_error_matches(problem, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        first = first ? first : g_steal_pointer(&problem);
    }
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_NO_PR,
                        first ? first->message
                              : "no remote of this clone is on GitHub, and GITHUB_REPOSITORY is not set");
    return false;
}

bool pull_find(Run *run, GError **err) {
    const RunOptions *options = run->options;
    bool from_comment = run_options_need_rows(options) && !options->comment && !options->results;
    bool required = from_comment || options->pr || run->event->pr, may_post = !options->no_post && !options->dirty;
    g_auto(GStrv) repositories = candidate_repositories(run);
    g_autoptr(GError) problem = NULL;
    if (!required && !may_post && options->base && options->on) { // else it matters whether this is a fork's code
        if (*repositories)                                        // only for the report's links
            run->github = github_new(*repositories, &run->supervisor, NULL);
        return true;
    }
    if (!search(run, repositories, &problem)) {
        if (required || !run_has_time(run, 0, NULL)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (may_post && *repositories)
            progress_say("the report will not be posted: %s", problem->message);
        return true;
    }
    run->pr = run->pull->number;
    run->from_fork = run->pull->from_fork || run->event->fork;
    run->posts = may_post && !options->shards; // `report` posts the shards as one
    return true;
}

bool pull_is_checked_out(Run *run) {
    g_autofree char *pushed = NULL;
    g_autofree char *slug = repo_push_slug(run->repo, &pushed);
    g_autofree char *branch = repo_branch(run->repo);
    if (slug && pushed && run->pull->head_repository)
        return g_ascii_strcasecmp(slug, run->pull->head_repository) == 0 && g_str_equal(pushed, run->pull->head_ref);
    return !run->from_fork && g_strcmp0(branch, run->pull->head_ref) == 0;
}

bool pull_check_token(Run *run, GError **err) {
    if (!run->posts || github_login(run->github, err))
        return true;
    g_prefix_error(err, "the report could not be posted (--no-post does without): ");
    return false;
}

#include "orchestrator/run/pull.h"

#include "orchestrator/run/progress.h"

static GStrv candidate_repositories(Request *request) {
    const char *given = g_getenv("GITHUB_REPOSITORY");
    return given && *given ? g_strdupv((char *[]){(char *)given, NULL}) : repo_slugs(request->repo);
}

static GitHubPull *look_up_branch(Request *request, GError **err) {
    g_autofree char *pushed = NULL;
    g_autofree char *owner = repo_push_slug(request->repo, &pushed);
    g_autofree char *branch = repo_branch(request->repo);
    if (owner)
        g_strdelimit(owner, "/", '\0');
    return github_pull_of_branch(request->github, owner, pushed ? pushed : branch, err);
}

static GitHubPull *look_up(Request *request, GError **err) {
    int number = request->options->pr ? request->options->pr : request->event->pr;
    if (number)
        return github_pull(request->github, number, err);
    g_autofree char *branch = repo_branch(request->repo);
    g_autoptr(GError) problem = NULL;
    GitHubPull *pull = branch && !request->options->head ? look_up_branch(request, &problem) : NULL;
    if (pull)
        return pull;
    if (problem && !g_error_matches(problem, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
    // A fork's branch that was checked out under another name, or a detached HEAD.
    g_autofree char *commit =
        repo_resolve(request->repo, request->options->head ? request->options->head : "HEAD", err);
    pull = commit ? github_pull_of_commit(request->github, commit, problem ? NULL : err) : NULL;
    if (commit && !pull && problem)
        g_propagate_error(err, g_steal_pointer(&problem));
    return pull;
}

static bool search(Request *request, Control *control, char **repositories, GError **err) {
    g_autoptr(GError) first = NULL;
    for (char **repository = repositories; *repository; repository++) {
        g_autoptr(GError) problem = NULL;
        g_clear_pointer(&request->github, github_free);
        if (!(request->github = github_new(*repository, &control->supervisor, err)))
            return false;
        if ((request->pull = look_up(request, &problem)))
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

bool pull_find(Request *request, Control *control, GError **err) {
    const RunOptions *options = request->options;
    bool from_comment = run_options_need_rows(options) && !options->comment && !options->results;
    bool required = from_comment || options->pr || request->event->pr, may_post = !options->no_post && !options->dirty;
    g_auto(GStrv) repositories = candidate_repositories(request);
    g_autoptr(GError) problem = NULL;
    // Code that may run here can do all that its configuration could, so then it does not matter whose it is.
    bool trusted = g_strcmp0(options->on, "local") == 0 || (options->on && options->config);
    if (!required && !may_post && options->base && trusted && !request->event->in_actions) {
        if (*repositories) // only for the report's links
            request->github = github_new(*repositories, &control->supervisor, NULL);
        return true;
    }
    if (!search(request, control, repositories, &problem)) {
        if (required || !control_has_time(control, 0, NULL)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (may_post && *repositories)
            progress_say("the report will not be posted: %s", problem->message);
        return true;
    }
    request->pr = request->pull->number;
    request->from_fork = request->pull->from_fork || request->event->fork;
    request->posts = may_post && !options->shards; // `report` posts the shards as one
    return true;
}

bool pull_is_checked_out(Request *request) {
    g_autofree char *pushed = NULL;
    g_autofree char *slug = repo_push_slug(request->repo, &pushed);
    g_autofree char *branch = repo_branch(request->repo);
    if (slug && pushed && request->pull->head_repository)
        return g_ascii_strcasecmp(slug, request->pull->head_repository) == 0 &&
               g_str_equal(pushed, request->pull->head_ref);
    return !request->from_fork && g_strcmp0(branch, request->pull->head_ref) == 0;
}

bool pull_check_token(const Request *request, GError **err) {
    if (!request->posts || github_login(request->github, err))
        return true;
    g_prefix_error(err, "the report could not be posted (--no-post does without): ");
    return false;
}

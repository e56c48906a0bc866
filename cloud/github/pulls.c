// Reading and finding pull requests.
#include "cloud/github/api.h"
#include "cloud/wait.h"

void github_pull_free(GitHubPull *pull) {
    if (!pull)
        return;
    g_free(pull->head_ref);
    g_free(pull->head_sha);
    g_free(pull->head_repository);
    g_free(pull->base_ref);
    g_free(pull->base_sha);
    g_strfreev(pull->labels);
    g_free(pull);
}

static GStrv label_names(const json_t *labels) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *name = json_get_text(json_array_get(labels, i), "name");
        if (name)
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

bool github_pull_is_from_fork(const json_t *object) {
    const json_t *head = json_object_get(object, "head"), *base = json_object_get(object, "base");
    const char *from = json_get_text(json_object_get(head, "repo"), "full_name"); // null once a fork is deleted
    return !from || !json_has_text(json_object_get(base, "repo"), "full_name", from);
}

// NULL if it is not one.
static GitHubPull *pull_from_json(const json_t *object) {
    const json_t *head = json_object_get(object, "head"), *base = json_object_get(object, "base");
    g_autoptr(GitHubPull) pull = g_new0(GitHubPull, 1);
    pull->number = (int)json_get_integer(object, "number");
    pull->head_ref = g_strdup(json_get_text(head, "ref"));
    pull->head_sha = g_strdup(json_get_text(head, "sha"));
    pull->head_repository = g_strdup(json_get_text(json_object_get(head, "repo"), "full_name"));
    pull->base_ref = g_strdup(json_get_text(base, "ref"));
    pull->base_sha = g_strdup(json_get_text(base, "sha"));
    pull->from_fork = github_pull_is_from_fork(object);
    pull->labels = label_names(json_object_get(object, "labels"));
    bool whole = pull->number > 0 && pull->head_ref && pull->head_sha && pull->base_ref && pull->base_sha;
    return whole ? g_steal_pointer(&pull) : NULL;
}

GitHubPull *github_pull(GitHub *github, int number, GError **err) {
    g_autofree char *url = github_url(github, "/pulls/%d", number);
    g_autoptr(json_t) object = github_get(github, url, err);
    GitHubPull *pull = pull_from_json(object);
    if (object && !pull)
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_REFUSED, "GitHub's reply is not a pull request");
    if (!pull)
        g_prefix_error(err, "reading pull request %d of %s: ", number, github->repository);
    return pull;
}

// The newest open one whose head has `value` under `key`.
char *github_pull_head(GitHub *github, int number) {
    http_client_hurry(github->http, wait_timeout());
    g_autoptr(GitHubPull) pull = github_pull(github, number, NULL);
    http_client_hurry(github->http, 0);
    return pull ? g_strdup(pull->head_sha) : NULL;
}

static GitHubPull *newest_with_head(const json_t *pulls, const char *key, const char *value) {
    const json_t *newest = NULL;
    for (size_t i = 0; i < json_array_size(pulls); i++) {
        const json_t *pull = json_array_get(pulls, i);
        if (json_has_text(pull, "state", "open") &&
            (!key || json_has_text(json_object_get(pull, "head"), key, value)) &&
            json_get_integer(pull, "number") > json_get_integer(newest, "number"))
            newest = pull;
    }
    return pull_from_json(newest);
}

static GitHubPull *found(const GitHub *github, const json_t *pulls, GitHubPull *pull, const char *name, GError **err) {
    if (!pulls)
        g_prefix_error(err, "looking for the pull request of %s in %s: ", name, github->repository);
    else if (!pull)
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND, "%s has no open pull request for %s", github->repository,
                    name);
    return pull;
}

GitHubPull *github_pull_of_branch(GitHub *github, const char *owner, const char *branch, GError **err) {
    g_autofree char *our_owner = g_strndup(github->repository, strcspn(github->repository, "/"));
    g_autofree char *label = g_strconcat(owner ? owner : our_owner, ":", branch, NULL);
    g_autofree char *filter = g_uri_escape_string(label, NULL, false);
    g_autofree char *url = github_url(github, "/pulls?state=open&head=%s", filter);
    g_autoptr(json_t) pulls = github_list(github, url, err);
    // GitHub ignores a filter that it dislikes, so the branch is checked again.
    return found(github, pulls, newest_with_head(pulls, "ref", branch), branch, err);
}

GitHubPull *github_pull_of_commit(GitHub *github, const char *commit, GError **err) {
    g_autofree char *id = g_uri_escape_string(commit, NULL, false);
    g_autofree char *url = github_url(github, "/commits/%s/pulls", id);
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) pulls = github_list(github, url, &problem);
    if (problem && strstr(problem->message, "HTTP 422")) // a commit that was never pushed
        pulls = json_array();
    else if (problem)
        g_propagate_error(err, g_steal_pointer(&problem));
    // In a stack of pull requests several hold the commit, and one ends with it.
    GitHubPull *pull = newest_with_head(pulls, "sha", commit);
    return found(github, pulls, pull ? pull : newest_with_head(pulls, NULL, NULL), commit, err);
}

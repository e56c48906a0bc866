// Branches and people.
#include "cloud/github/api.h"

static char *require_text(const json_t *object, const char *key, GError **err) {
    const char *text = json_get_text(object, key);
    if (!text)
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_REFUSED, "GitHub's reply has no `%s`", key);
    return g_strdup(text);
}

char *github_default_branch(GitHub *github, GError **err) {
    g_autofree char *url = github_url(github, "%s", "");
    g_autoptr(json_t) repository = github_get(github, url, err);
    char *branch = repository ? require_text(repository, "default_branch", err) : NULL;
    if (!branch)
        g_prefix_error(err, "reading %s: ", github->repository);
    return branch;
}

char *github_merge_base(GitHub *github, const char *base, const char *head, GError **err) {
    g_autofree char *from = g_uri_escape_string(base, "/", false), *to = g_uri_escape_string(head, "/", false);
    g_autofree char *url = github_url(github, "/compare/%s...%s?per_page=1", from, to);
    g_autoptr(json_t) comparison = github_get(github, url, err);
    char *commit = comparison ? require_text(json_object_get(comparison, "merge_base_commit"), "sha", err) : NULL;
    if (!commit)
        g_prefix_error(err, "finding the merge base of %s and %s: ", base, head);
    return commit;
}

const char *github_login(GitHub *github, GError **err) {
    if (github->login)
        return github->login;
    if (!github->has_token) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_GITHUB_AUTH, "there is no GitHub token");
        return NULL;
    }
    g_autofree char *url = g_strconcat(github->api, "/user", NULL);
    g_autoptr(HttpReply) reply = http_send(github->http, &(HttpRequest){.method = "GET", .url = url}, err);
    if (reply && reply->status == 403) // an App's token is valid, but stands for no user
        return github->login = g_strdup("");
    g_autoptr(json_t) user = reply ? github_expect(github, reply, 200, err) : NULL;
    github->login = user ? require_text(user, "login", err) : NULL;
    if (!github->login)
        g_prefix_error(err, "checking the GitHub token: ");
    return github->login;
}

bool github_may_write(GitHub *github, const char *login, bool *may_write, GError **err) {
    void *known = NULL;
    if (!*login || g_hash_table_lookup_extended(github->writers, login, NULL, &known)) {
        *may_write = known != NULL;
        return true;
    }
    g_autofree char *name = g_uri_escape_string(login, NULL, false);
    g_autofree char *url = github_url(github, "/collaborators/%s/permission", name);
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) answer = github_get(github, url, &problem);
    if (!answer && !g_error_matches(problem, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND)) {
        g_propagate_prefixed_error(err, g_steal_pointer(&problem), "asking whether %s has write access: ", login);
        return false;
    }
    *may_write = json_has_text(answer, "permission", "admin") || json_has_text(answer, "permission", "write");
    g_hash_table_insert(github->writers, g_strdup(login), GINT_TO_POINTER(*may_write));
    return true;
}

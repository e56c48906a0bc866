// Branches, and the remotes that they come from and go to.
#include "remote/git/objects.h"

#include <string.h>

static int rank_of(const char *remote) {
    return g_str_equal(remote, "upstream") ? 0 : g_str_equal(remote, "origin") ? 1 : 2;
}

static int compare_remotes(const void *a, const void *b) {
    return rank_of(*(char *const *)a) - rank_of(*(char *const *)b);
}

static GPtrArray *remote_names(Repo *repo) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    git_strarray list = {0};
    if (git_remote_list(&list, repo->git) == 0)
        for (size_t i = 0; i < list.count; i++)
            g_ptr_array_add(names, g_strdup(list.strings[i]));
    git_strarray_dispose(&list);
    g_ptr_array_sort(names, compare_remotes);
    return names;
}

// From https://host/owner/name.git, ssh://git@host/owner/name or git@host:owner/name. A local path has none.
static char *slug_of_url(const char *url) {
    g_autoptr(GRegex) form = g_regex_new(
        "^(?:(?!file:)[a-z+]+://[^/]+/|[^/:]+:(?!//)/?)(?:.*/)?([\\w.-]+/[\\w.-]+?)(?:\\.git)?/?$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return url && g_regex_match(form, url, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *slug_of_remote(Repo *repo, const char *name) {
    g_autoptr(git_remote) remote = NULL;
    // `gh pr checkout` puts a URL where a remote's name is expected.
    return slug_of_url(git_remote_lookup(&remote, repo->git, name) == 0 ? git_remote_url(remote) : name);
}

static char *G_GNUC_PRINTF(2, 3) setting(Repo *repo, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *key = g_strdup_vprintf(format, args);
    va_end(args);
    git_config *config = NULL;
    const char *value = NULL;
    if (git_repository_config_snapshot(&config, repo->git) == 0)
        git_config_get_string(&value, config, key);
    char *copy = g_strdup(value);
    git_config_free(config);
    return copy;
}

char *repo_branch(Repo *repo) {
    g_autoptr(git_reference) head = NULL;
    if (git_repository_head(&head, repo->git) < 0 || !git_reference_is_branch(head))
        return NULL;
    return g_strdup(git_reference_name(head) + strlen("refs/heads/"));
}

GStrv repo_slugs(Repo *repo) {
    g_autoptr(GPtrArray) names = remote_names(repo);
    GPtrArray *slugs = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *slug = slug_of_remote(repo, names->pdata[i]);
        if (slug && !g_ptr_array_find_with_equal_func(slugs, slug, g_str_equal, NULL))
            g_ptr_array_add(slugs, g_steal_pointer(&slug));
    }
    g_ptr_array_add(slugs, NULL);
    return (GStrv)g_ptr_array_free(slugs, false);
}

char *repo_push_slug(Repo *repo, char **branch) {
    *branch = repo_branch(repo);
    if (!*branch)
        return NULL;
    g_autofree char *remote = setting(repo, "branch.%s.pushRemote", *branch);
    if (!remote)
        remote = setting(repo, "remote.pushDefault");
    if (remote)
        return slug_of_remote(repo, remote);

    // A branch often tracks the one that it was started from, which says nothing about where it is pushed.
    g_autofree char *tracked = setting(repo, "branch.%s.merge", *branch);
    g_autofree char *trunk = repo_default_branch(repo);
    const char *name = tracked && g_str_has_prefix(tracked, "refs/heads/") ? tracked + strlen("refs/heads/") : NULL;
    if (name && (g_strcmp0(name, trunk) != 0 || g_str_equal(name, *branch))) {
        remote = setting(repo, "branch.%s.remote", *branch);
        g_autofree char *pushed = g_strdup_printf("refs/remotes/%s/%s", remote ? remote : "origin", *branch);
        git_oid id;
        if (git_reference_name_to_id(&id, repo->git, pushed) < 0) {
            g_free(*branch);
            *branch = g_strdup(name);
        }
    }
    return slug_of_remote(repo, remote ? remote : "origin");
}

char *repo_default_branch(Repo *repo) {
    g_autoptr(GPtrArray) names = remote_names(repo);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *prefix = g_strdup_printf("refs/remotes/%s/", (char *)names->pdata[i]);
        g_autofree char *name = g_strconcat(prefix, "HEAD", NULL);
        g_autoptr(git_reference) head = NULL;
        const char *target = git_reference_lookup(&head, repo->git, name) ? NULL : git_reference_symbolic_target(head);
        if (target && g_str_has_prefix(target, prefix))
            return g_strdup(target + strlen(prefix));
    }
    static const char *const usual[] = {"main", "master", "develop", "trunk"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        g_autofree char *tip = repo_resolve_branch(repo, usual[i], NULL);
        if (tip)
            return g_strdup(usual[i]);
    }
    return NULL;
}

char *repo_resolve_branch(Repo *repo, const char *branch, GError **err) {
    g_autoptr(GPtrArray) names = remote_names(repo);
    for (guint i = 0; i <= names->len; i++) {
        g_autofree char *ref = i < names->len ? g_strdup_printf("refs/remotes/%s/%s", (char *)names->pdata[i], branch)
                                              : g_strconcat("refs/heads/", branch, NULL);
        git_oid id;
        if (git_reference_name_to_id(&id, repo->git, ref) == 0)
            return oid_text(&id);
    }
    const char *remote = names->len ? names->pdata[0] : "origin";
    g_autofree char *refspec = g_strdup_printf("%s:refs/remotes/%s/%s", branch, remote, branch);
    g_autofree char *quoted = g_shell_quote(refspec);
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT, "this clone has no branch %s; run `git fetch %s%s %s`",
                branch, repo->shallow ? "--unshallow " : "", remote, quoted);
    return NULL;
}

// Branches, and the remotes that they come from and go to.
#include "remote/git/remotes.h"

#include "analysis/text/pattern.h"

#include <string.h>

static int rank_of(const char *remote) {
    return g_str_equal(remote, "upstream") ? 0 : g_str_equal(remote, "origin") ? 1 : 2;
}

static int compare_remotes(const void *a, const void *b) {
    return rank_of(*(char *const *)a) - rank_of(*(char *const *)b);
}

GPtrArray *remote_names(Repo *repo) {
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

char *repo_setting(Repo *repo, const char *format, ...) {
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

static int keep_first_name(const git_config_entry *entry, void *name) {
    *(char **)name = g_strndup(entry->name + strlen("remote."), strlen(entry->name) - strlen("remote..url"));
    return 1;
}

// `git clone` writes its remote first, and notes that remote's HEAD.
static bool was_cloned_from(Repo *repo, const char *name) {
    g_autofree char *first = NULL, *origin = repo_setting(repo, "remote.origin.url");
    g_autofree char *head = g_strdup_printf("refs/remotes/%s/HEAD", name);
    git_config *config = NULL;
    git_oid id;
    if (!origin && git_repository_config(&config, repo->git) == 0)
        git_config_foreach_match(config, "^remote\\..*\\.url$", keep_first_name, &first);
    git_config_free(config);
    return g_strcmp0(first, name) == 0 && git_reference_name_to_id(&id, repo->git, head) == 0;
}

static bool is_own_name(Repo *repo, const char *name) {
    if (rank_of(name) < 2)
        return true;
    g_autofree char *pushed_to = repo_setting(repo, "remote.pushDefault");
    g_autofree char *role = repo_setting(repo, "remote.%s.gh-resolved", name);
    return g_strcmp0(pushed_to, name) == 0 || g_strcmp0(role, "base") == 0 || was_cloned_from(repo, name);
}

// The same for all spellings of one repository's URL.
static char *place_of(const char *url) {
    char *slug = slug_of_url(url);
    return slug ? slug : pattern_replace(PATTERN("/?(\\.git)?/?$"), url, "");
}

bool remote_is_own(Repo *repo, const char *name) {
    if (!strpbrk(name, ":/"))
        return is_own_name(repo, name);
    g_autofree char *wanted = g_utf8_validate(name, -1, NULL) ? place_of(name) : NULL;
    g_autoptr(GPtrArray) names = remote_names(repo);
    for (guint i = 0; wanted && i < names->len; i++) {
        g_autofree char *url = repo_setting(repo, "remote.%s.url", (char *)names->pdata[i]);
        g_autofree char *place = url && g_utf8_validate(url, -1, NULL) ? place_of(url) : NULL;
        if (place && g_str_equal(place, wanted) && is_own_name(repo, names->pdata[i]))
            return true;
    }
    return false;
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
    g_autofree char *remote = repo_setting(repo, "branch.%s.pushRemote", *branch);
    if (!remote)
        remote = repo_setting(repo, "remote.pushDefault");
    if (remote)
        return slug_of_remote(repo, remote);

    // A branch often tracks the one that it was started from, which says nothing about where it is pushed.
    g_autofree char *tracked = repo_setting(repo, "branch.%s.merge", *branch);
    g_autofree char *trunk = repo_default_branch(repo);
    const char *name = tracked && g_str_has_prefix(tracked, "refs/heads/") ? tracked + strlen("refs/heads/") : NULL;
    if (name && (g_strcmp0(name, trunk) != 0 || g_str_equal(name, *branch))) {
        remote = repo_setting(repo, "branch.%s.remote", *branch);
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
        if (target && g_str_has_prefix(target, prefix) && is_own_name(repo, names->pdata[i]))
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
    g_autoptr(GPtrArray) refs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(refs, g_strconcat("refs/heads/", branch, NULL));
    for (guint i = 0, own = 0; i < names->len; i++)
        g_ptr_array_insert(refs, is_own_name(repo, names->pdata[i]) ? (gint)own++ : -1,
                           g_strdup_printf("refs/remotes/%s/%s", (char *)names->pdata[i], branch));
    git_oid id;
    for (guint i = 0; i < refs->len; i++)
        if (git_reference_name_to_id(&id, repo->git, refs->pdata[i]) == 0)
            return oid_text(&id);
    const char *remote = names->len ? names->pdata[0] : "origin";
    g_autofree char *refspec = g_strdup_printf("%s:refs/remotes/%s/%s", branch, remote, branch);
    g_autofree char *quoted = g_shell_quote(refspec);
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT, "this clone has no branch %s; run `git fetch %s%s %s`",
                branch, repo->shallow ? "--unshallow " : "", remote, quoted);
    return NULL;
}

#include "remote/git/objects.h"

#include <string.h>

bool repo_succeeded(int code, const char *doing, GError **err) {
    if (code >= 0)
        return true;
    const git_error *last = git_error_last();
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_REPOSITORY, "%s: %s", doing, last ? last->message : "libgit2 failed");
    return false;
}

git_commit *repo_commit(Repo *repo, const char *id, GError **err) {
    git_oid oid;
    git_commit *commit = NULL;
    if (strlen(id) != GIT_OID_HEXSZ || git_oid_fromstr(&oid, id) < 0 || git_commit_lookup(&commit, repo->git, &oid) < 0)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                    "commit %s is not in this clone; run `git fetch origin %s`", id, id);
    return commit;
}

git_tree *repo_tree(Repo *repo, const char *commit, GError **err) {
    g_autoptr(git_commit) found = repo_commit(repo, commit, err);
    git_tree *tree = NULL;
    if (found && git_commit_tree(&tree, found) < 0)
        repo_set_incomplete(repo, commit, "the top folder", err);
    return tree;
}

static int stop_at_first(G_GNUC_UNUSED const git_config_entry *entry, G_GNUC_UNUSED void *data) {
    return 1;
}

bool repo_is_partial(Repo *repo) {
    git_config *settings = NULL;
    bool partial = git_repository_config(&settings, repo->git) == 0 &&
                   git_config_foreach_match(settings, "^(remote\\..*\\.promisor|extensions\\.partialclone)$",
                                            stop_at_first, NULL) > 0;
    git_config_free(settings);
    return partial;
}

void repo_set_incomplete(Repo *repo, const char *commit, const char *path, GError **err) {
    g_autofree char *cure =
        repo_is_partial(repo) ? g_strdup_printf("git archive %s >/dev/null", commit) : g_strdup("git fetch --refetch");
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT,
                "this %sclone lacks files of commit %.10s, such as %s; run `%s` to fetch them",
                repo_is_partial(repo) ? "partial " : "", commit, path, cure);
}

char *oid_text(const git_oid *id) {
    return g_strdup(git_oid_tostr_s(id));
}

static guint oid_hash(const void *id) {
    guint hash;
    memcpy(&hash, ((const git_oid *)id)->id, sizeof hash);
    return hash;
}

static gboolean oid_equal(const void *a, const void *b) {
    return git_oid_equal(a, b);
}

GHashTable *oid_set_new(void) {
    return g_hash_table_new_full(oid_hash, oid_equal, g_free, NULL);
}

bool oid_set_add(GHashTable *set, const git_oid *id) {
    return !g_hash_table_contains(set, id) && g_hash_table_add(set, g_memdup2(id, sizeof *id));
}

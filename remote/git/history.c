// Ancestry. libgit2 1.5 cannot walk a shallow clone, so there the few commits that exist are walked here.
#include "remote/git/objects.h"

GArray *repo_add_ancestors(Repo *repo, const git_oid *tip, GHashTable *hidden, GHashTable *found) {
    GArray *added = g_array_new(false, false, sizeof(git_oid));
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(git_oid));
    g_array_append_val(queue, *tip);
    for (guint next = 0; next < queue->len; next++) {
        git_oid id = g_array_index(queue, git_oid, next);
        g_autoptr(git_commit) commit = NULL;
        if ((hidden && g_hash_table_contains(hidden, &id)) || git_commit_lookup(&commit, repo->git, &id) < 0 ||
            !oid_set_add(found, &id))
            continue;
        g_array_append_val(added, id);
        for (unsigned i = 0; i < git_commit_parentcount(commit); i++)
            g_array_append_vals(queue, git_commit_parent_id(commit, i), 1);
    }
    return added;
}

static GHashTable *ancestors_of(Repo *repo, const git_oid *tip) {
    GHashTable *found = oid_set_new();
    g_array_unref(repo_add_ancestors(repo, tip, NULL, found));
    return found;
}

// The newest common ancestor that is no parent of another.
static bool shallow_merge_base(Repo *repo, const git_oid *one, const git_oid *other, git_oid *base) {
    g_autoptr(GHashTable) ours = ancestors_of(repo, one);
    g_autoptr(GHashTable) theirs = ancestors_of(repo, other);
    g_autoptr(GHashTable) parents = oid_set_new();
    g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func((GDestroyNotify)git_commit_free);
    GHashTableIter each;
    void *id;
    for (g_hash_table_iter_init(&each, ours); g_hash_table_iter_next(&each, &id, NULL);) {
        git_commit *commit = NULL;
        if (!g_hash_table_contains(theirs, id) || git_commit_lookup(&commit, repo->git, id) < 0)
            continue;
        g_ptr_array_add(common, commit);
        for (unsigned i = 0; i < git_commit_parentcount(commit); i++)
            oid_set_add(parents, git_commit_parent_id(commit, i));
    }
    const git_commit *best = NULL;
    for (guint i = 0; i < common->len; i++) {
        const git_commit *commit = common->pdata[i];
        if (!g_hash_table_contains(parents, git_commit_id(commit)) &&
            (!best || git_commit_time(commit) > git_commit_time(best)))
            best = commit;
    }
    if (best)
        *base = *git_commit_id(best);
    return best != NULL;
}

char *repo_merge_base(Repo *repo, const char *one, const char *other, GError **err) {
    g_autoptr(git_commit) a = repo_commit(repo, one, err);
    g_autoptr(git_commit) b = a ? repo_commit(repo, other, err) : NULL;
    if (!b)
        return NULL;
    git_oid base;
    if (repo->shallow ? shallow_merge_base(repo, git_commit_id(a), git_commit_id(b), &base)
                      : git_merge_base(&base, repo->git, git_commit_id(a), git_commit_id(b)) == 0)
        return oid_text(&base);
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT, "%.10s and %.10s have no common ancestor%s", one, other,
                repo->shallow ? " in this shallow clone; run `git fetch --unshallow`" : "");
    return NULL;
}

static void walk_shallow(Repo *repo, const git_oid *base, git_oid id, GPtrArray *ids) {
    g_autoptr(GHashTable) hidden = ancestors_of(repo, base);
    while (!g_hash_table_contains(hidden, &id)) {
        g_autoptr(git_commit) commit = NULL;
        if (git_commit_lookup(&commit, repo->git, &id) < 0)
            return;
        g_ptr_array_insert(ids, 0, oid_text(&id));
        if (git_commit_parentcount(commit) == 0)
            return;
        id = *git_commit_parent_id(commit, 0);
    }
}

static int walk_complete(Repo *repo, const git_oid *base, git_oid id, GPtrArray *ids) {
    g_autoptr(git_revwalk) walk = NULL;
    int code;
    if ((code = git_revwalk_new(&walk, repo->git)) < 0 || (code = git_revwalk_push(walk, &id)) < 0 ||
        (code = git_revwalk_hide(walk, base)) < 0)
        return code;
    git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL);
    git_revwalk_simplify_first_parent(walk);
    while ((code = git_revwalk_next(&id, walk)) == 0)
        g_ptr_array_insert(ids, 0, oid_text(&id));
    return code == GIT_ITEROVER ? 0 : code;
}

GStrv repo_commits(Repo *repo, const char *base, const char *head, GError **err) {
    g_autoptr(git_commit) from = repo_commit(repo, base, err);
    g_autoptr(git_commit) to = from ? repo_commit(repo, head, err) : NULL;
    if (!to)
        return NULL;
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    if (repo->shallow)
        walk_shallow(repo, git_commit_id(from), *git_commit_id(to), ids);
    else if (!repo_succeeded(walk_complete(repo, git_commit_id(from), *git_commit_id(to), ids), "listing commits", err))
        return NULL;
    g_ptr_array_add(ids, NULL);
    return (GStrv)g_ptr_array_steal(ids, NULL);
}

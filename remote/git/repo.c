// Opening the repository, and finding commits and files in it.
#include "remote/git/contents.h"
#include "remote/git/objects.h"

#include <git2/sys/mempack.h>
#include <string.h>

static void *set_up_libgit2(G_GNUC_UNUSED void *unused) {
    git_libgit2_init();
    // None of these changes how objects and refs are stored.
    const char *harmless[] = {"worktreeconfig", "partialclone", "relativeworktrees", "preciousobjects"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, G_N_ELEMENTS(harmless));
    // Container jobs check out as another user. That is safe here: libgit2 runs no hook or filter program.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    // The host hashes every object again when it takes the pack.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    return NULL;
}

static bool open_git(Repo *repo, const char *path, GError **err) {
    int code = git_repository_open_ext(&repo->git, path, 0, NULL);
    const char *reason = code < 0 && git_error_last() ? git_error_last()->message : "";
    if (code == GIT_ENOTFOUND)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_REPOSITORY, "%s is not in a git repository", path);
    else if (strstr(reason, "refstorage"))
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_REPOSITORY,
                    "libgit2 cannot read reftable refs; run `git refs migrate --ref-format=files`");
    else if (strstr(reason, "objectformat") || strstr(reason, "object format"))
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_REPOSITORY, "libgit2 cannot read a SHA-256 repository");
    else
        return repo_succeeded(code, "opening the repository", err);
    return false;
}

Repo *repo_open(const char *path, GError **err) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, set_up_libgit2, NULL);

    g_autoptr(Repo) repo = g_new0(Repo, 1);
    repo->contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)contents_free);
    repo->untracked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    repo->withheld = g_ptr_array_new_with_free_func(g_free);
    git_odb_backend *memory = NULL;
    if (!open_git(repo, path, err) ||
        !repo_succeeded(git_repository_odb(&repo->odb, repo->git), "opening the objects", err) ||
        !repo_succeeded(git_mempack_new(&memory), "opening the objects", err) ||
        !repo_succeeded(git_odb_add_backend(repo->odb, memory, G_MAXINT16), "opening the objects", err))
        return NULL;
    const char *work_tree = git_repository_workdir(repo->git);
    repo->root = g_canonicalize_filename(work_tree ? work_tree : git_repository_path(repo->git), NULL);
    // git_repository_is_shallow misses this in a linked worktree.
    g_autofree char *boundary = g_build_filename(git_repository_commondir(repo->git), "shallow", NULL);
    repo->shallow = g_file_test(boundary, G_FILE_TEST_EXISTS);
    return g_steal_pointer(&repo);
}

void repo_free(Repo *repo) {
    if (!repo)
        return;
    g_hash_table_unref(repo->contents);
    g_hash_table_unref(repo->untracked);
    g_ptr_array_unref(repo->withheld);
    git_odb_free(repo->odb);
    git_repository_free(repo->git);
    g_free(repo->root);
    g_free(repo);
}

const char *repo_root(const Repo *repo) {
    return repo->root;
}

char *repo_describe_clone(Repo *repo) {
    bool partial = repo_is_partial(repo);
    const char *extent = repo->shallow ? (partial ? "shallow, partial" : "shallow") : partial ? "partial" : "plain";
    return g_strconcat(git_repository_is_worktree(repo->git) ? "linked worktree of a " : "", extent, " clone", NULL);
}

char *repo_resolve(Repo *repo, const char *ref, GError **err) {
    g_autoptr(git_object) named = NULL;
    g_autoptr(git_object) commit = NULL;
    int code = git_revparse_single(&named, repo->git, ref);
    if (code == 0 && git_object_peel(&commit, named, GIT_OBJECT_COMMIT) == 0)
        return oid_text(git_object_id(commit));
    if (code == GIT_EAMBIGUOUS)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT, "%s names several objects; give more digits", ref);
    else if (g_regex_match_simple("^[0-9a-f]{40}$", ref, 0, 0))
        repo_commit(repo, ref, err); // for its message
    else
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT, "`%s` names no commit in this %sclone", ref,
                    repo->shallow ? "shallow " : "");
    return NULL;
}

bool repo_ref_is_id(const char *ref, const char *commit) {
    return strlen(ref) >= 7 && g_ascii_strncasecmp(commit, ref, strlen(ref)) == 0;
}

GBytes *repo_read_file(Repo *repo, const char *commit, const char *path, GError **err) {
    g_autoptr(git_tree) tree = repo_tree(repo, commit, err);
    g_autoptr(git_tree_entry) entry = NULL;
    if (!tree || git_tree_entry_bypath(&entry, tree, path) < 0 || git_tree_entry_type(entry) != GIT_OBJECT_BLOB)
        return NULL;
    g_autoptr(git_blob) blob = NULL;
    if (git_blob_lookup(&blob, repo->git, git_tree_entry_id(entry)) < 0) {
        repo_set_incomplete(repo, commit, path, err);
        return NULL;
    }
    return g_bytes_new(git_blob_rawcontent(blob), git_blob_rawsize(blob));
}

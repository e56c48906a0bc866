// Uncommitted edits as a commit. The Repo's object database takes new objects into memory.
#include "analysis/model/source_diff.h"
#include "analysis/text/pattern.h"
#include "remote/git/objects.h"
#include "remote/secrets.h"

#include <glib/gstdio.h>

enum { LARGEST_SETTINGS = 1 << 20 };

// The commit is copied to the host and quoted in the run folder. The file is the user's own, so what it holds is worth
// hiding from the logs too.
static bool holds_secrets(const Repo *repo, const char *path) {
    g_autofree char *name = g_filename_display_basename(path), *whole = g_build_filename(repo->root, path, NULL);
    g_autofree char *text = NULL;
    GStatBuf facts;
    if (path_is_source(path) || g_lstat(whole, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    if (facts.st_size <= LARGEST_SETTINGS && g_file_get_contents(whole, &text, NULL, NULL))
        secrets_learn(text);
    return (text && secrets_are_in(text)) ||
           pattern_matches(
               PATTERN("^\\.env|^id_(rsa|dsa|ecdsa|ed25519)$|^\\.(netrc|npmrc|pgpass)$|"
                       "(^|[._-])(secrets?|credentials?)($|[._-])|\\.(env|pem|key|p12|pfx|jks|keystore|tfvars)$"),
               name);
}

static bool submodule_update(Repo *repo, git_tree_update *update, GError **err) {
    unsigned status = 0;
    g_autoptr(git_submodule) module = NULL;
    if (git_submodule_lookup(&module, repo->git, update->path) < 0 || !git_submodule_wd_id(module) ||
        git_submodule_status(&status, repo->git, update->path, GIT_SUBMODULE_IGNORE_UNTRACKED) < 0 ||
        status & (GIT_SUBMODULE_STATUS_WD_INDEX_MODIFIED | GIT_SUBMODULE_STATUS_WD_WD_MODIFIED)) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_REPOSITORY,
                    "--dirty cannot take edits inside the submodule %s; commit them there first", update->path);
        return false;
    }
    update->id = *git_submodule_wd_id(module);
    return true;
}

static bool add_update(Repo *repo, git_index *index, const git_diff_delta *delta, GArray *updates, GError **err) {
    const git_diff_file *file = &delta->new_file;
    const git_index_entry *staged = git_index_get_bypath(index, file->path, 0);
    bool outside_sparse_checkout = staged && staged->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
    bool other_repository = g_str_has_suffix(file->path, "/");
    if (outside_sparse_checkout || other_repository)
        return true;
    if (!staged && delta->status == GIT_DELTA_UNTRACKED) {
        if (holds_secrets(repo, file->path)) {
            g_ptr_array_add(repo->withheld, g_strdup(file->path));
            return true;
        }
        g_hash_table_add(repo->untracked, g_strdup(file->path));
    }
    git_tree_update update = {.action = GIT_TREE_UPDATE_UPSERT, .filemode = file->mode, .path = file->path};
    bool ok = true;
    if (delta->status == GIT_DELTA_DELETED || file->mode == 0)
        update.action = GIT_TREE_UPDATE_REMOVE;
    else if (file->mode == GIT_FILEMODE_COMMIT)
        ok = submodule_update(repo, &update, err);
    else
        ok = repo_succeeded(git_blob_create_from_workdir(&update.id, repo->git, file->path), file->path, err);
    g_array_append_val(updates, update);
    return ok;
}

// Removals go first, in a pass of their own, so that a file can take the place of a folder.
static git_tree *apply(Repo *repo, git_tree *tree, const GArray *updates, git_tree_update_t action, GError **err) {
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(git_tree_update));
    for (guint i = 0; i < updates->len; i++)
        if (g_array_index(updates, git_tree_update, i).action == action)
            g_array_append_val(chosen, g_array_index(updates, git_tree_update, i));
    git_oid id = *git_tree_id(tree);
    git_tree *updated = NULL;
    int code = chosen->len ? git_tree_create_updated(&id, repo->git, tree, chosen->len, (void *)chosen->data) : 0;
    repo_succeeded(code < 0 ? code : git_tree_lookup(&updated, repo->git, &id), "recording the edits", err);
    return updated;
}

static git_tree *edited_tree(Repo *repo, git_tree *committed, GError **err) {
    g_autoptr(git_index) index = NULL;
    if (!repo_succeeded(git_repository_index(&index, repo->git),
                        "--dirty needs a plain index; run `git sparse-checkout reapply --no-sparse-index` or "
                        "`git -c index.skipHash=false update-index --no-split-index --force-write-index`",
                        err))
        return NULL;
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS;
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_UNTRACKED;
    g_autoptr(git_diff) diff = NULL;
    if (!repo_succeeded(git_diff_tree_to_workdir_with_index(&diff, repo->git, committed, &options), "looking for edits",
                        err))
        return NULL;
    g_autoptr(GArray) updates = g_array_new(false, false, sizeof(git_tree_update));
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        if (!add_update(repo, index, git_diff_get_delta(diff, i), updates, err))
            return NULL;
    g_autoptr(git_tree) pruned = apply(repo, committed, updates, GIT_TREE_UPDATE_REMOVE, err);
    return pruned ? apply(repo, pruned, updates, GIT_TREE_UPDATE_UPSERT, err) : NULL;
}

const GPtrArray *repo_withheld(const Repo *repo) {
    return repo->withheld;
}

char *repo_commit_dirty(Repo *repo, GError **err) {
    g_ptr_array_set_size(repo->withheld, 0);
    g_autofree char *head = repo_resolve(repo, "HEAD", err);
    g_autoptr(git_commit) parent = head ? repo_commit(repo, head, err) : NULL;
    g_autoptr(git_tree) committed = parent ? repo_tree(repo, head, err) : NULL;
    g_autoptr(git_tree) edited = committed ? edited_tree(repo, committed, err) : NULL;
    if (!edited)
        return NULL;
    if (git_oid_equal(git_tree_id(edited), git_tree_id(committed)))
        return g_steal_pointer(&head);
    // With the parent's author and time the id depends on the edits alone, so a build of them can be reused.
    const git_signature *author = git_commit_committer(parent);
    git_oid id;
    int code =
        git_commit_create_v(&id, repo->git, NULL, author, author, NULL, "Uncommitted edits\n", edited, 1, parent);
    return repo_succeeded(code, "recording the edits", err) ? oid_text(&id) : NULL;
}

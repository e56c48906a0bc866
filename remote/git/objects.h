// What the files of this folder share: libgit2's handles, and the inside of a Repo.
#pragma once

#include "remote/error.h"
#include "remote/git/repo.h"

#include <git2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb_object, git_odb_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_remote, git_remote_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_submodule, git_submodule_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

struct Repo {
    git_repository *git;
    git_odb *odb; // new objects go to memory; submodules' objects are read through it too
    char *root;
    bool shallow;
    GHashTable *contents;  // a commit's id, to its Contents
    GHashTable *untracked; // the paths that repo_commit_dirty took in
    GPtrArray *withheld;   // and those that it left out
};

// Sets REMOTE_ERROR_REPOSITORY from libgit2's last error, if `code` is one. Returns whether all went well.
bool repo_succeeded(int code, const char *doing, GError **err);

git_commit *repo_commit(Repo *repo, const char *id, GError **err);
git_tree *repo_tree(Repo *repo, const char *commit, GError **err);

// Adds the commit and those of its ancestors that this clone has to the set `found`, stopping at what is in it already
// or in `hidden`, which may be NULL. Returns the git_oid that it added.
GArray *repo_add_ancestors(Repo *repo, const git_oid *tip, GHashTable *hidden, GHashTable *found);

bool repo_is_partial(Repo *repo);

// Reports that the clone lacks the commit's files, and how to get them.
void repo_set_incomplete(Repo *repo, const char *commit, const char *path, GError **err);

char *oid_text(const git_oid *id);

// A set of git_oid, which frees its members.
GHashTable *oid_set_new(void);
bool oid_set_add(GHashTable *set, const git_oid *id); // copies it; false if it was there

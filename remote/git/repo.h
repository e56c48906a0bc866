// The user's repository, which is only ever read. Commits are named by their 40 hex digits.
// Calls fail with REMOTE_ERROR_REPOSITORY or _MISSING_COMMIT, and the message says what to run. Strings that are not
// const are the caller's.
#pragma once

#include "analysis/json.h"

typedef struct Repo Repo;

// The repository that holds `path`: a plain, shallow or partial clone, or a linked worktree.
Repo *repo_open(const char *path, GError **err);
void repo_free(Repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_free)

// The top of the work tree.
const char *repo_root(const Repo *repo);

// Such as "plain clone", or "linked worktree of a shallow, partial clone".
char *repo_describe_clone(Repo *repo);

// The current branch; NULL if HEAD is detached.
char *repo_branch(Repo *repo);

// "owner/name" of each remote, the likeliest home of a pull request first: upstream, origin, then the others.
GStrv repo_slugs(Repo *repo);

// "owner/name" of the remote that the current branch is pushed to, or NULL. `branch` gets its name there.
char *repo_push_slug(Repo *repo, char **branch);

// The remote's default branch, such as "main"; failing that, a usual name that exists here; else NULL.
char *repo_default_branch(Repo *repo);

// The commit that a ref, an abbreviated id or an expression such as HEAD~2 names.
char *repo_resolve(Repo *repo, const char *ref, GError **err);

// Whether the ref, which names that commit, is its id or an abbreviation of it.
bool repo_ref_is_id(const char *ref, const char *commit);

// The tip of a pull request's base branch: as upstream or origin has it, else the local one. Another remote may be a
// stranger's fork, so it comes last.
char *repo_resolve_branch(Repo *repo, const char *branch, GError **err);

// The ref, remote or URL by which a stranger's work came into the commit or its ancestors, such as "refs/pull/7/head";
// NULL if git knows of none. What is on a branch of origin or upstream counts as the project's, and so do the `vouched`
// commits with their ancestors. That list ends with NULL, or is NULL.
char *repo_foreign_source(Repo *repo, const char *commit, const char *const *vouched);

char *repo_merge_base(Repo *repo, const char *one, const char *other, GError **err);

// NULL without an error if the commit has no such file.
GBytes *repo_read_file(Repo *repo, const char *commit, const char *path, GError **err);

// Whether all that a build of the commit needs is here: every blob, submodule and LFS file.
bool repo_check_complete(Repo *repo, const char *commit, GError **err);

// A child of HEAD that holds the work tree as it is now, with untracked files that are not ignored. It exists only
// in this Repo's memory, and the same edits give the same id. HEAD itself if nothing is edited.
char *repo_commit_dirty(Repo *repo, GError **err);

// The paths of the untracked files that repo_commit_dirty left out, since they seem to hold secrets.
const GPtrArray *repo_withheld(const Repo *repo);

// The ids of the commits after `base` up to `head`, oldest first, along first parents. In a shallow clone, those that
// are here.
GStrv repo_commits(Repo *repo, const char *base, const char *head, GError **err);

// The content of changes.json: the commits, the changed files with their hunks, and head's source folders.
// Secrets in the hunks are hidden, and of untracked files only those under a `src` folder and sources are quoted.
json_t *repo_changes(Repo *repo, const char *base, const char *head, GError **err);

// The path of a symbolic link that `head` has and `base` does not, or not with that target; NULL if there is none.
char *repo_new_link(Repo *repo, const char *base, const char *head);

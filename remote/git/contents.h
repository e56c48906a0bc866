// All that a checkout of a commit is made of, submodules and LFS files included.
#pragma once

#include "remote/git/repo.h"

#include <git2/oid.h>

typedef struct {
    char *path; // from the root of the work tree
    git_oid id;
    bool executable;
    char *lfs_file; // where this clone keeps an LFS file's content, whose blob id `id` then is
} Entry;

typedef struct {
    GArray *objects;       // of git_oid: commits, trees and blobs
    GPtrArray *files;      // of Entry
    GPtrArray *submodules; // of Entry, outer ones first
    GPtrArray *lfs_files;  // of Entry
} Contents;

// Borrowed from the Repo, which remembers it. Fails as repo_check_complete does.
const Contents *repo_contents(Repo *repo, const char *commit, GError **err);

void contents_free(Contents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contents, contents_free)

// The text of one of `files`; empty if it cannot be read. The caller frees it.
char *repo_entry_text(Repo *repo, const Entry *entry);

// Cutting files into hunks, and writing patches, both by libgit2.
#pragma once

#include "analysis/model/source_diff.h"
#include "remote/git/repo.h"

// A SourceFile for each text file that differs between the commits, with its hunks and their commits. A file of over
// 8 MiB is left out. The array owns them.
GPtrArray *repo_source_files(Repo *repo, const char *base, const char *head, GError **err);

// Gives a file its hunks. One that a side lacks is a single hunk, and a binary one has none.
void source_file_cut(SourceFile *file);

// Appends a unified diff that `git apply` takes, from one content of a file to another; NULL is no file. Text that is
// not UTF-8 becomes a binary patch, so that the result is always valid UTF-8.
// Returns false, and appends nothing, if the patch would show a secret.
bool patch_append(GString *patch, const char *path, GBytes *from, GBytes *to);

// The content of the commit's file whose path is `name`, or ends with a slash and that; NULL unless there is just one.
// `path` gets its whole path, borrowed.
GBytes *repo_find_file(Repo *repo, const char *commit, const char *name, const char **path);

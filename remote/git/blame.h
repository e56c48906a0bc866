// Which commit last touched some lines of head.
#pragma once

#include "remote/git/objects.h"

typedef struct Blame Blame;

Blame *blame_new(void);
void blame_free(Blame *blame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blame, blame_free)

// Line n is at 2n and the gap after it at 2n + 1, so that a deletion has a place too. `mark` stands for the question.
void blame_ask(Blame *blame, const char *path, int first, int last, void *mark);

// Follows the lines back through the commits, which are given oldest first, and tells `found` of each that it can date.
void blame_answer(Blame *blame, Repo *repo, char **commits, void (*found)(void *mark, const char *commit));

// The diff of two trees, with renames found. NULL on failure.
git_diff *diff_trees(Repo *repo, git_tree *old, git_tree *new, unsigned context, GError **err);

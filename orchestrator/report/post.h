// Our comment on the pull request: one for each head commit and selection, edited by a rerun.
// Both calls return the comment's URL, which the caller frees, and fail with RUN_ERROR_POST.
#pragma once

#include "cloud/github/github.h"

char *post_report(GitHub *github, const json_t *report, GError **err);

// A placeholder, which the report replaces. `subject` is the journal's entry.
char *post_progress(GitHub *github, const json_t *subject, GError **err);

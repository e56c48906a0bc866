// Our comment on the pull request: one for each head commit and selection, edited by a rerun.
// Both calls return the comment's URL, which the caller frees, and fail with RUN_ERROR_POST.
#pragma once

#include "analysis/model/report.h"
#include "cloud/github/github.h"
#include "orchestrator/store/record.h"

char *post_report(GitHub *github, const Report *report, GError **err);

// A placeholder, which the report replaces.
char *post_progress(GitHub *github, const RunRecord *run, GError **err);

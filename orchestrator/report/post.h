// Our comment on the pull request: one for each head commit and selection, edited by a rerun. A rerun that stops
// early adds its failure below the report, and takes nothing away. The posting calls
// return the comment's URL, which the caller frees, and fail with RUN_ERROR_POST.
#pragma once

#include "analysis/model/report.h"
#include "cloud/github/github.h"
#include "orchestrator/store/record.h"

char *post_report(GitHub *github, const Report *report, GError **err);

// A placeholder, which the report replaces; or a line below the report of an earlier run.
char *post_progress(GitHub *github, const RunRecord *run, GError **err);

// A warning for the report if the pull request has had a push since the run began; else NULL. The caller frees it.
char *post_describe_move(GitHub *github, const RunRecord *run);

// The ways in which a job of GitHub Actions shows its result. Outside Actions these do nothing.
#pragma once

#include "analysis/model/report.h"

// Appends the report to the step summary, sets the outputs (status, verdict, regressions, folder, report), and prints
// an annotation for each guilty line to stderr. `status` is the command's, since a post or a delete can fail after the
// report is made. `folder` is the run folder, or NULL. Fails with RUN_ERROR_STORAGE.
bool actions_publish(const Report *report, const char *status, const char *folder, GError **err);

// The same for a run that never began, with the reason as its summary.
bool actions_publish_no_run(const char *status, const char *reason, GError **err);

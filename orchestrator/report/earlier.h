// The regressions that earlier runs on a pull request confirmed, so that a later run can say which are gone.
#pragma once

#include "cloud/github/github.h"

// [{name, params, mode, commit, state: "unknown"}] for those that were found at another commit than `head` and not seen
// gone since. It reads this machine's run folders, and those of `comments` (may be NULL) that we or a bot wrote.
json_t *earlier_find(GitHub *github, int pr, const GPtrArray *comments, const char *head);

// The hidden line of a posted report that earlier_find reads. The caller frees it.
char *earlier_trace(const json_t *report);

// Sets the states in the report's `earlier` from its verdicts.
void earlier_settle(json_t *report);

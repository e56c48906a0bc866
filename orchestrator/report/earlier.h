// The regressions that earlier runs on a pull request confirmed, so that a later run can say which are gone.
#pragma once

#include "analysis/model/report.h"
#include "cloud/github/github.h"

// Earlier pointers, for those that were found at another commit than `head` and not seen gone since. It reads this
// machine's run folders, and those of `comments` (may be NULL) that we or a bot wrote.
GPtrArray *earlier_find(GitHub *github, int pr, const GPtrArray *comments, const char *head);

// The hidden line of a posted report that earlier_find reads, from the report's JSON. The caller frees it.
// `progress` says how far an incomplete run came, and is EARLIER_COMPLETE for any other.
char *earlier_trace(const json_t *report, int progress);

enum { EARLIER_COMPLETE = G_MAXINT };

// Where that line begins in a comment, with its `progress`; NULL if there is none.
const char *earlier_find_trace(const char *body, int *progress);

// A report, rendered for its readers. Every function takes the report's JSON (docs/report.schema.json), trusts none of
// its text, bears any field being absent, cannot fail, and returns any string for the caller to free.
#pragma once

#include "analysis/json.h"

// The first line of all our Markdown.
#define REPORT_MARKER "<!-- jmhwhy report -->"

// Markdown of at most `limit` bytes, or in full for 0. To fit, it drops detail first, and verdicts never; only when
// thousands of bare names pass the limit are the last ones given as a count.
char *report_markdown(const json_t *report, size_t limit);

// The summary for a terminal. It is already harmless, so print it as it is: cli_print would break its colours.
char *report_terminal(const json_t *report, bool colour);

// Prometheus's text format.
char *report_metrics(const json_t *report);

// One self-contained page. `graphs` is NULL, or an array that holds flame data (flame.h) or null for each benchmark.
char *report_html(const json_t *report, const json_t *graphs);

// The page of a profile that is compared with nothing. ProfilePage in templates/report/types.d.ts is its argument.
char *profile_html(const json_t *page);

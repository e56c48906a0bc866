// One call of a tool: its arguments, and the runs and benchmarks that they name. Nothing outlives the call, so a run
// that ends while the server is up is seen at once.
#pragma once

#include "analysis/report/outline.h"

// A folder with a report.json, of a run or of `diff --out`; or a profile: a folder of `jmhwhy profile`, or a file.
typedef struct {
    const char *id, *folder;
    gint64 written;
    json_t *report; // NULL until it is opened
    Outline *outline;
    bool is_profile; // then it has neither
} ServedRun;

typedef struct {
    Pool *pool;
    const json_t *arguments;
    GArray *runs; // ServedRun, newest first
} Query;

Query *query_new(const char *const *folders, const json_t *arguments);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

// Reads the run's report.
bool query_open(ServedRun *run, GError **err);

// The opened run that the argument `key` names, or else the newest. Only served runs can be named, never a path.
const ServedRun *query_run(Query *query, const char *key, GError **err);

// The same, but it may also be a profile.
const ServedRun *query_run_or_profile(Query *query, const char *key, GError **err);

// The one benchmark that the argument `benchmark` names; without it, the run's only benchmark or only regression.
const Finding *query_finding(const Query *query, const ServedRun *run, GError **err);

// The part of `count` items that the arguments `offset` and `limit` ask for.
typedef struct {
    size_t first, end;
} Span;
Span query_span(const Query *query, size_t count);

// Sets `key` to that part of the items, and `key`_omitted to the number that follow it.
void query_set_page(const Query *query, json_t *answer, const char *key, const json_t *items);

// What each tool answers. The arguments are already checked; the caller owns the answer, and bounds its size.
#pragma once

#include "orchestrator/mcp/query.h"

// From report.json: reports.c.
json_t *answer_runs(Query *query, GError **err);
json_t *answer_diagnosis(Query *query, GError **err);
json_t *answer_bytecode(Query *query, GError **err);
json_t *answer_comparison(Query *query, GError **err);

// From the stored profiles: profiles.c.
json_t *answer_methods(Query *query, GError **err);
json_t *answer_relatives(Query *query, GError **err);

// What get_diagnosis says of a profile: its events and labels, and for a folder its targets, threads and deadlocks.
json_t *answer_about_profile(Query *query, const ServedRun *run, GError **err);

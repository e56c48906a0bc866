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

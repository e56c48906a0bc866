// The one writer of report.json. docs/report.schema.json gives its form, and render.h turns it into text.
#pragma once

#include "analysis/model/report.h"

json_t *report_to_json(const Report *report);

// For the page: the flame data of each benchmark in order, or null.
json_t *report_graphs_to_json(const Report *report);

// Sets `status` and `error` in an object.
void ending_to_json(Ending ending, json_t *object);

// {amount, currency} and {target, description...}, or null; the journal holds them in the same form.
json_t *price_to_json(Price price);
json_t *host_summary_to_json(const HostSummary *host);

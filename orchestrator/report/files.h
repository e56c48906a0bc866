// The four files that present a report.
#pragma once

#include "analysis/json.h"

// Writes report.json, report.md, report.html and metrics.prom into `folder`, each atomically. `graphs` is NULL, or an
// array that holds, for each of the report's benchmarks in order, its flame data (analysis/report/flame.h) or null.
// Fails with RUN_ERROR_STORAGE.
bool report_files_write(const char *folder, const json_t *report, const json_t *graphs, GError **err);

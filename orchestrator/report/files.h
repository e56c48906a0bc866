// The four files that present a report.
#pragma once

#include "analysis/model/report.h"

// Writes report.json, report.md, report.html and metrics.prom into `folder`, each atomically.
// Fails with RUN_ERROR_STORAGE.
bool report_files_write(const char *folder, const Report *report, GError **err);

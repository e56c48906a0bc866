// A report on standard output.
#pragma once

#include "analysis/model/report.h"

// As JSON or for a terminal. `error`, which may be NULL, is what the command ends with, and sets the status that
// scripts see.
void report_print(const Report *report, const GError *error);

// That, and gives it to GitHub Actions if that is where we run. `folder` holds its files.
void report_show(const Report *report, const char *folder, const GError *error);

// The summary's tables of figures.
#pragma once

#include "analysis/report/writer.h"

// The blamed methods, then those whose cost moved most, then the watched ones; and what some of them call.
void table_of_methods(const Writer *w, const Finding *finding);

void table_of_buckets(const Writer *w, const json_t *benchmark);

// The outline's changed methods.
void table_of_changes(const Writer *w);

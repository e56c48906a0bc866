// The figures of a benchmark in report.json: its forks, its scores, and where the profiled time went.
#pragma once

#include "analysis/cause/dossier.h"

// Sets `unit`, `score`, `forks` and `profiled`.
void accounts_write_scores(const Dossier *dossier, json_t *report);

// Sets `cost_unit`, `samples` and `buckets` from that ledger.
void accounts_write_buckets(const Dossier *dossier, const Ledger *ledger, json_t *report);

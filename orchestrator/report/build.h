// The one builder of reports. A run's is made from its folder alone, so `run` and `report` give the same.
// Neither call can fail: a damaged measurement costs its own evidence. What they are given must outlive the report.
#pragma once

#include "analysis/model/report.h"
#include "orchestrator/store/store.h"

Report *report_of_run(RunStore *store);

// For `diff`. Takes the analysis's diagnoses. Only the page needs the graphs.
Report *report_of_files(Analysis *analysis, bool with_graphs);

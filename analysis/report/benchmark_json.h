// One benchmark's object in report.json.
#pragma once

#include "analysis/model/report.h"

json_t *benchmark_report_to_json(const BenchmarkReport *benchmark);

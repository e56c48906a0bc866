#include "analysis/report/report.h"

size_t report_count_verdicts(const json_t *report, const char *verdict) {
    size_t count = 0, i;
    const json_t *benchmark;
    json_array_foreach(json_object_get(report, "benchmarks"), i, benchmark)
        count += json_has_text(benchmark, "verdict", verdict);
    return count;
}

#include "analysis/model/scenario.h"

#include "analysis/text/pattern.h"
#include "analysis/text/quantity.h"

#include <math.h>

const char *const SCORE_NAMES[] = {"throughput", "p50", "p90", "p99", "p99.9", "cpu", NULL};

Benchmark *scenario_benchmark(const Scenario *scenario) {
    g_autoptr(json_t) params = json_pack("{s:s}", "score", SCORE_NAMES[scenario->score]);
    return benchmark_new(scenario->name, JMH_MODE_SCENARIO, params);
}

double scenario_percentile(const Scenario *scenario) {
    const char *name = SCORE_NAMES[scenario->score];
    return *name == 'p' ? g_ascii_strtod(name + 1, NULL) : NAN;
}

double scenario_error_limit(const Scenario *scenario) {
    const double usual = 0.01, part_of_the_tail = 0.1;
    return isnan(scenario->max_errors) ? fmin(usual, part_of_the_tail * (1 - scenario_percentile(scenario) / 100))
                                       : scenario->max_errors;
}

bool heap_dump_time(const char *text, double *seconds, bool *repeats) {
    g_autofree char *period = pattern_group(PATTERN("^every\\s+(.*)$"), text);
    *repeats = period != NULL;
    return duration_parse(period ? period : text, seconds, NULL) && *seconds >= *repeats;
}

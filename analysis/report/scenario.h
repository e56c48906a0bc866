// What the summary says of a scenario alone. Both write nothing for a benchmark.
#pragma once

#include "analysis/report/writer.h"

// Throughput, latency, cost and memory on both sides.
void scenario_write_figures(const Writer *w, const json_t *benchmark);

// Where requests wait, and how much waiting for work was left out.
void scenario_write_waiting(const Writer *w, const json_t *benchmark);

// A benchmark's name as bots and people write it, with its parameters.
#pragma once

#include "analysis/model/benchmark.h"

// Reads `pack [size=64, kind=flat]`, `pack ( {"size":"64"} )`, `pack(size = 64)`, `pack size=64`, `pack (avgt)` and
// the like. Bare values, as in `pack[64]`, stay in the name. NULL for a blank name, a total or a secondary metric.
Benchmark *name_read(const char *text);

// Adds the parameters of "size=64, kind=flat", or of a JSON object. False if the text is neither.
bool name_read_params(const char *text, json_t *params);

// The name with its class, from a link such as CodSpeed's "?uri=File.java::demo.CrateBench::pack[64]"; or NULL.
char *name_in_link(const char *link);

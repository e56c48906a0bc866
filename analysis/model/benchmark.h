// What names one thing that JMH can measure: a method, in one mode, with one value for each parameter.
#pragma once

#include "analysis/json.h"

typedef enum {
    JMH_MODE_UNKNOWN,
    JMH_MODE_THROUGHPUT,
    JMH_MODE_AVERAGE,
    JMH_MODE_SAMPLE,
    JMH_MODE_SINGLE_SHOT,
    JMH_MODE_SCENARIO, // not JMH's: services under load
} JmhMode;

// "thrpt", "avgt", "sample" or "ss", as -bm takes it; NULL for JMH_MODE_UNKNOWN.
const char *jmh_mode_name(JmhMode mode);

// From that name or the annotation's ("AverageTime"), in any letter case. Accepts NULL.
JmhMode jmh_mode_parse(const char *name);

// The same for our own JSON, in which it may also be "scenario".
JmhMode stored_mode_parse(const char *name);

typedef struct {
    char *name; // "org.example.SerialBench.write"; a comment or a text table may give only its end
    JmhMode mode;
    json_t *params; // never NULL: an object of strings, in the order given
} Benchmark;

// Copies its arguments. `params` may be NULL; numbers and booleans in it become strings.
Benchmark *benchmark_new(const char *name, JmhMode mode, const json_t *params);
Benchmark *benchmark_copy(const Benchmark *benchmark);
void benchmark_free(Benchmark *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Benchmark, benchmark_free)

// Accepts NULL.
static inline bool benchmark_is_scenario(const Benchmark *benchmark) {
    return benchmark && benchmark->mode == JMH_MODE_SCENARIO;
}

// The order of parameters does not count. The two serve a GHashTable.
gboolean benchmark_equal(const void *a, const void *b);
guint benchmark_hash(const void *benchmark);

// Whether `name` is `full` or its end, from a dot on: "write" and "SerialBench.write" both name the example above.
bool benchmark_name_matches(const char *full, const char *name);

// How alike the benchmarks of two files must be to be paired, the strictest first.
typedef enum { ALIKE_BUT_FOR_PACKAGE, ALIKE_BUT_FOR_MODE, ALIKE_IN_NAME, ALIKE_COUNT } Likeness;
bool benchmark_is_like(const Benchmark *a, const Benchmark *b, Likeness likeness);

// "SerialBench.write [fields=128]", without package or mode. The caller frees it.
char *benchmark_label(const Benchmark *benchmark);

// "SerialBench.write-avgt-128-3f9a01c2": a short, safe file name that no other benchmark has. The caller frees it.
char *benchmark_slug(const Benchmark *benchmark);

// {"name", "params", "mode"}. Reading ignores other keys, and gives NULL if there is no name.
json_t *benchmark_to_json(const Benchmark *benchmark);
Benchmark *benchmark_from_json(const json_t *object);

// The encodings of a line of META-INF/BenchmarkList, all read into one form.
#pragma once

#include "analysis/json.h"

typedef enum {
    FIELD_CLASS,
    FIELD_GENERATED_CLASS,
    FIELD_METHOD,
    FIELD_MODE,
    FIELD_THREADS,
    FIELD_THREAD_GROUPS,
    FIELD_GROUP_LABELS,
    FIELD_WARMUP_ITERATIONS,
    FIELD_WARMUP_TIME,
    FIELD_WARMUP_BATCH,
    FIELD_MEASUREMENT_ITERATIONS,
    FIELD_MEASUREMENT_TIME,
    FIELD_MEASUREMENT_BATCH,
    FIELD_FORKS,
    FIELD_WARMUP_FORKS,
    FIELD_JVM,
    FIELD_JVM_ARGS,
    FIELD_JVM_ARGS_PREPEND,
    FIELD_JVM_ARGS_APPEND,
    FIELD_PARAMS,
    FIELD_TIME_UNIT,
    FIELD_OPERATIONS,
    FIELD_TIMEOUT,
    FIELD_COUNT,
} BenchlistField;

// An array of the fields: null, a string, an array of strings, or for parameters an object of such arrays. Those up to
// the mode are always strings. NULL if the line is damaged.
json_t *benchlist_line_parse(const char *line);

// Decodes the parameter values of all the lines, if they are encoded as they have been since JMH 1.24.
void benchlist_line_unarmor(json_t *entries);

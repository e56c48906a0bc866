// What a run is asked to measure, and what earlier runs found.
#pragma once

#include "analysis/model/benchmark.h"

// A scaling ratio is a benchmark's throughput on several threads over that on one. A load time is the pre-load's.
typedef enum { ROW_BENCHMARK, ROW_SCALING, ROW_LOAD_TIME } RowKind;

enum { PART_SINGLE, PART_MULTI, PART_COUNT };

// A benchmark as a comparison flags it, or as it is chosen from the built jar. It owns all that it points to.
typedef struct {
    Benchmark *benchmark;
    char *suite, *tier;      // may be NULL
    double flagged_slowdown; // the bot's, or NaN
    bool improved_elsewhere; // the bot saw it get faster in another suite
    bool earlier;            // it is here only because an earlier run found it slower
    // Once it is chosen, it has one of these. A row that is only to be accounted for has its reason from the start.
    char *folder; // from the top of the run folder
    char *reason; // why it cannot be measured

    RowKind kind;                 // for any but the first, `benchmark` is only the comparison's name for it
    Benchmark *parts[PART_COUNT]; // of a scaling ratio, once it is chosen
} Row;

// The reason of a row that --affected leaves out.
#define ROW_UNAFFECTED "Skipped, since it reaches none of the changed code."
bool row_is_unaffected(const Row *row); // accepts NULL

// Copies both; the suite may be NULL.
Row *row_new(const Benchmark *benchmark, const char *suite, double flagged_slowdown);
void row_free(Row *row);

// An empty array that owns its rows.
GPtrArray *rows_new(void);

// The same as JSON, with the keys of the journal and of `jmhwhy plan`. Reading gives NULL if there is no name.
json_t *row_to_json(const Row *row);
Row *row_from_json(const json_t *object);

typedef enum { EARLIER_UNKNOWN, EARLIER_REMAINS, EARLIER_GONE } EarlierState;

// A regression that an earlier run on the pull request confirmed. It owns all that it points to.
typedef struct {
    Benchmark *benchmark;
    char *commit;
    EarlierState state;
} Earlier;

// Copies both.
Earlier *earlier_new(const Benchmark *benchmark, const char *commit, EarlierState state);

// An empty array that owns its Earlier pointers.
GPtrArray *earlier_list_new(void);

// [{name, params, mode, commit, state}]. Both accept NULL for an empty list.
json_t *earlier_list_to_json(const GPtrArray *list);
GPtrArray *earlier_list_from_json(const json_t *array);

// What a run compares, as its journal's `subject` entry holds it.
#pragma once

#include "analysis/model/row.h"

// The options that a resumed run inherits. What was not given is NULL, 0 or false.
typedef struct {
    const char *tier, *bench, *scenario;
    int shard, shards;
    double max_time, max_cost, triage_time;
    bool flagged, affected, dirty, no_post, no_prove, always_measure;
} SavedOptions;

json_t *saved_options_to_json(const SavedOptions *options);
SavedOptions saved_options_from_json(const json_t *object); // borrows its strings

typedef struct {
    const char *id;
    const char *command;   // that measures the same again
    const char *selection; // what the user chose to measure, in words
    const char *root;      // of the clone
    const char *config;    // the file that --config named, or NULL
    const char *repository, *repository_url;
    int pr;
    const char *pull_head; // the pull request's head when the run began; NULL if that is not known
    bool from_fork, posts;
    const char *commits[2];
    const char *target;
    GPtrArray *rows;    // Row: the flagged ones; NULL if --tier or --bench alone choose
    GPtrArray *earlier; // Earlier; may be NULL
    SavedOptions options;

    // Set by reading.
    double time; // Unix seconds
    json_t *entry;
} RunRecord;

json_t *record_to_json(const RunRecord *record);

// False if the entry is missing or damaged. Clear the record afterwards.
bool record_from_json(json_t *entry, RunRecord *record);
void record_clear(RunRecord *record);

// Rows as a JSON array, and back. NULL stands for JSON's null.
json_t *rows_to_json(const GPtrArray *rows);
GPtrArray *rows_from_json(const json_t *array);

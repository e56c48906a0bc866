// The options that `run` and `plan` share.
#pragma once

#include "orchestrator/cli.h"
#include "orchestrator/store/record.h"

// What was not given is NULL, 0 or false.
typedef struct {
    int pr;
    char *comment;
    GStrv results; // base's and head's
    char *tier, *bench;
    char *scenario; // names, with commas between them
    GRegex *bench_pattern;
    char *base, *head;
    char *on, *config, *out, *resume, *id;
    int shard, shards;
    double max_time, max_cost, triage_time;
    gboolean affected, flagged, dirty, no_post, no_prove, keep, exit_code, fresh, always_measure;
} RunOptions;

// Fails with RUN_ERROR_USAGE.
RunOptions *run_options_parse(char **argv, const CliUsage *usage, GError **err);
void run_options_free(RunOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunOptions, run_options_free)

// Whether benchmarks are chosen by a comparison, and not by --tier, --bench or --affected alone.
bool run_options_need_rows(const RunOptions *options);

// The options that a resumed run inherits, and the way back. What is given again wins.
SavedOptions run_options_save(const RunOptions *options); // borrows their strings
void run_options_inherit(RunOptions *options, SavedOptions saved);
void run_options_inherit_limits(RunOptions *options, SavedOptions saved); // of time and cost alone

// The command line that measures the same again. The caller frees it.
char *run_options_repeat(const RunOptions *options, int pr, const char *base, const char *head, const char *target);

// What a run or a comparison of files has to report. analysis/report/report_json.h writes it out.
// It borrows its facts, rows, experiments and code from the run's store or the analysis, which must outlive it.
#pragma once

#include "analysis/model/diagnosis.h"
#include "analysis/model/row.h"

typedef struct CodeDiff CodeDiff; // analysis/bytecode/code.h

// How a run ended.
typedef struct {
    const char *status;         // "complete", or the name of a failure
    const char *message, *hint; // NULL when it is complete
} Ending;

typedef struct {
    double amount;
    const char *currency; // NULL if nothing was rented
} Price;

typedef struct {
    const char *name;
    double seconds;
} StepTime;

typedef struct {
    const char *id; // NULL for a comparison of files, which has none of these facts
    const char *command, *selection;
    const char *repository, *repository_url;
    int pr;                 // 0 for none
    int shard, shards;      // 0 unless it is one shard of several
    GArray *missing_shards; // int
    bool dirty;
    double started; // Unix seconds
    double seconds; // over all attempts
    Price cost;
    int retries;
    GArray *steps; // StepTime
    GStrv logs;    // from the top of the run folder; NULL for a merge of shards
} RunFacts;

typedef struct {
    const char *target; // "local", "ssh" or "hetzner"; NULL if no host was reached
    const char *description, *cpu;
    int cores;
    const char *jdk, *profiler;
    const char *jmh; // NULL until a fork has said
} HostSummary;

typedef struct {
    Diagnosis *diagnosis;
    const Row *row;               // NULL outside a run
    const GPtrArray *experiments; // Experiment; NULL outside a run, and before the first fork
    const char *unproved;         // why a cause may have no experiment; NULL outside a run
    int threads;                  // that ran it; 0 if unknown
    json_t *graph;                // the page's flame data, or NULL
    json_t *scenario;             // what only a scenario has (analysis/scenario/figures.h), or NULL
} BenchmarkReport;

typedef struct {
    Arm side;
    const char *recording, *file;
} HeatMap;

typedef struct {
    Ending ending;
    const char *commits[2];
    RunFacts run;
    HostSummary host;
    GPtrArray *benchmarks;                // BenchmarkReport
    const CodeDiff *code;                 // NULL if no classes were compared
    GHashTable *sampled;                  // the names of those of its methods that some profile has
    GPtrArray *earlier;                   // Earlier
    GPtrArray *notes, *warnings, *advice; // sentences
    GArray *heat_maps;                    // HeatMap; NULL unless they were looked for
    GStringChunk *pool;
} Report;

// A complete one, about nothing.
Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

// Takes the diagnosis.
BenchmarkReport *report_add_benchmark(Report *report, Diagnosis *diagnosis);

// A copy of the text that lives as long as the report; NULL for NULL.
const char *report_keep(Report *report, const char *text);

// Copies the strings.
void report_set_ending(Report *report, Ending ending);

// Appends copies to `to`, which is the report's notes, warnings or advice, but for sentences that it already has.
void report_add_sentence(Report *report, GPtrArray *to, const char *sentence);
void report_add_sentences(Report *report, GPtrArray *to, const GPtrArray *sentences);

// How many of its benchmarks have that verdict.
size_t report_count(const Report *report, Verdict verdict);

// Sets the states of the earlier regressions from the verdicts.
void report_settle_earlier(Report *report);

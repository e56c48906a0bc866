// What a report has to say, whatever it is printed on: its benchmarks in reading order, and the sentences about them.
// Every string is a phrase (phrase.h) that lives as long as the outline; where there is nothing to say it is empty.
#pragma once

#include "analysis/text/phrase.h"

// In reading order.
typedef enum {
    FINDING_REGRESSION,
    FINDING_INCONCLUSIVE,
    FINDING_NOT_MEASURED,
    FINDING_CLEAR,
    FINDING_KINDS
} FindingKind;

typedef struct {
    const json_t *benchmark;
    size_t index; // in the report's benchmarks
    FindingKind kind;
    const char *label;   // as short as tells it from the others; no backticks
    const json_t *cause; // the best one that no experiment refuted, or NULL
    bool skipped;        // by --affected; it is among those not measured
} Finding;

typedef struct {
    Pool *pool;
    const json_t *report, *run;
    Finding *findings;
    size_t count, of_kind[FINDING_KINDS], skipped;
    bool profiles_only; // two bare profiles: no score, and no verdict
    GPtrArray *changes; // json_t: of the changed methods, those that a profile has; all if they are few, or the answer
} Outline;

// Borrows the report.
Outline *outline_new(const json_t *report);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

const char *finding_verdict(FindingKind kind);     // "no regression"
const char *finding_verdict_key(FindingKind kind); // "no_regression"

const char *outline_headline(const Outline *outline);
const char *outline_stopped(const Outline *outline);                     // why the run ended early, and what to do
const char *outline_quoted_log(const Outline *outline);                  // the lines of a log that this reason quotes
const char *outline_missing_shards(const Outline *outline);              // which shards have no results here
const char *outline_skipped(const Outline *outline);                     // how many --affected left out
const char *outline_spent(const Outline *outline);                       // time and money
const char *outline_why(const Outline *outline, const Finding *finding); // a few words for the table
const char *outline_earlier(const Outline *outline, const json_t *earlier);
const char *outline_triage(const Outline *outline, const json_t *benchmark);
const char *outline_profiled(const Outline *outline, const json_t *benchmark);
const char *outline_costs(const Outline *outline, const json_t *benchmark); // what the causes' costs are parts of
const char *outline_samples(const Outline *outline, const json_t *benchmark);
const char *outline_changes(const Outline *outline); // how many methods changed, and how many of them are listed

bool finding_is_scenario(const json_t *benchmark);

// What its slowdown is the growth of: "time per operation", "p99 latency".
const char *outline_quantity(const Outline *outline, const json_t *benchmark);

// "benchmark" or "scenario": a run has one kind.
const char *outline_noun(const Outline *outline);

bool cause_is_refuted(const json_t *cause);
bool cause_is_unexplained(const json_t *cause); // and no experiment found it either

// How far the evidence goes: "Cause" only after an experiment, else "Likely cause", "Ruled out" and so on.
const char *outline_standing(const Finding *finding, const json_t *cause);
const char *outline_category(const Outline *outline, const json_t *cause);   // of a cause or a concern
const char *outline_place(const Outline *outline, const json_t *located);    // `Buf.java:41`
const char *outline_experiment(const Outline *outline, const json_t *proof); // what was tested, and what came of it

// Sentences on the experiments that tested a cause, and on how far they narrow it down.
const char *outline_proof(const Outline *outline, const json_t *cause);

// What to say before the "patch" or the "dependency_patch" of a cause.
const char *outline_patch(const json_t *cause, const char *key);

// Addresses in the repository's web pages, safe in Markdown and HTML; NULL if they are not known.
const char *outline_line_url(const Outline *outline, const json_t *located);
const char *outline_commit_url(const Outline *outline, const char *commit);

// The host, the tools, the steps' times and the command that repeats the run, as [{"label", "text"}]. The caller's.
json_t *outline_provenance(const Outline *outline);

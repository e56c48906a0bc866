// What a report has to say, whatever it is printed on: its benchmarks in reading order, and the sentences about them.
// Every string is a phrase (phrase.h) that lives as long as the story; where there is nothing to say it is empty.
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
} Finding;

typedef struct {
    Pool *pool;
    const json_t *report, *run;
    Finding *findings;
    size_t count, of_kind[FINDING_KINDS];
    bool profiles_only; // two bare profiles: shares of the samples, and no verdict
} Story;

// Borrows the report.
Story *story_new(const json_t *report);
void story_free(Story *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Story, story_free)

const char *finding_verdict(FindingKind kind);     // "no regression"
const char *finding_verdict_key(FindingKind kind); // "no_regression"

const char *story_headline(const Story *story);
const char *story_stopped(const Story *story);                     // why the run ended early, and what to do
const char *story_missing_shards(const Story *story);              // which shards have no results here
const char *story_spent(const Story *story);                       // time and money
const char *story_why(const Story *story, const Finding *finding); // a few words for the table
const char *story_earlier(const Story *story, const json_t *earlier);
const char *story_triage(const Story *story, const json_t *benchmark);
const char *story_profiled(const Story *story, const json_t *benchmark);
const char *story_samples(const Story *story, const json_t *benchmark);

bool cause_is_refuted(const json_t *cause);
bool cause_is_unexplained(const json_t *cause); // and no experiment found it either

// How far the evidence goes: "Cause" only after an experiment, else "Likely cause", "Ruled out" and so on.
const char *story_standing(const Finding *finding, const json_t *cause);
const char *story_category(const Story *story, const json_t *cause);   // of a cause or a concern
const char *story_place(const Story *story, const json_t *located);    // `Buf.java:41`
const char *story_experiment(const Story *story, const json_t *proof); // what was tested, and what came of it

// Sentences on the experiments that tested a cause, and on how far they narrow it down.
const char *story_proof(const Story *story, const json_t *cause);

// Addresses in the repository's web pages, safe in Markdown and HTML; NULL if they are not known.
const char *story_line_url(const Story *story, const json_t *located);
const char *story_commit_url(const Story *story, const char *commit);

// The host, the tools, the steps' times and the command that repeats the run, as [{"label", "text"}]. The caller's.
json_t *story_provenance(const Story *story);

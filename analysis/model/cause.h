// Why a benchmark got slower, or a cost that its score cannot see (a concern).
#pragma once

#include "analysis/model/experiment.h"
#include "analysis/model/place.h"
#include "analysis/text/phrase.h"

// docs/diagnosis.md gives each one's signal.
typedef enum {
    CATEGORY_UNEXPLAINED,
    CATEGORY_LOCK_CONTENTION,
    CATEGORY_MEGAMORPHIC_CALL,
    CATEGORY_JIT_DEINLINING,
    CATEGORY_OTHER_THREADS,
    CATEGORY_DOUBLE_WORK,
    CATEGORY_ALLOCATION,
    CATEGORY_ALGORITHMIC,
    CATEGORY_GUARD_OVERHEAD,
    CATEGORY_BLOCKING,
    CATEGORY_BENCHMARK_CHANGED,
    CATEGORY_RETAINED_MEMORY,
    CATEGORY_REQUEST_COST,
    CATEGORY_TEARDOWN_OVERHEAD,
    CATEGORY_BACKGROUND_WORK,
    CATEGORY_SLOWER_WARMUP,
    CATEGORY_VANISHED_WORK,
} Category;

const char *category_name(Category category); // as in report.json

// What ties a confirmed experiment to the cause's method, and not only to its class.
typedef enum { NARROWED_NOT, NARROWED_BY_EVIDENCE, NARROWED_BY_EXPERIMENT } Narrowing;

// Its strings belong to its diagnosis or to the comparison of the code, and its experiments to the run's store. What
// is unknown is NULL or NaN.
typedef struct {
    Category category;
    const char *summary, *fix;
    const char *what;       // what the profile made of it: "now calls `X`"; with no method, a whole sentence
    const char *method;     // the changed method to edit
    const char *hot_method; // where the time goes
    CodePlace place;        // all zero if it names none
    bool line_is_sampled;   // the profiles show its cost at that very line
    bool line_is_guessed;   // what it says is about the method, and holds for whichever of its hunks is guilty
    const CodeDependency *dependency;
    double share;        // of the slowdown
    double cost, margin; // its growth, and half of that figure's 95% interval
    GPtrArray *evidence; // sentences

    const Experiment *experiment; // the one that tested it
    const Experiment *jit_test;   // the one that tested its claim about inlining
    bool bisected;                // it has no experiment of its own, but is what a bisection found
    Narrowing narrowed;
} Cause;

// With no figures and no evidence.
Cause *cause_new(Category category, const char *summary);
void cause_free(Cause *cause);

void cause_add_evidence(Cause *cause, const char *sentence);

// Words the summary from `what`, the place and the share. `cost` is a phrase, or NULL.
void cause_summarise(Cause *cause, const char *cost, Pool *pool);

// Gives it the share that experiments show, or NaN for none, in place of the profile's. Its summary follows.
void cause_set_share(Cause *cause, double share, Pool *pool);

// PROOF_NOT_RUN if nothing tested it, and for NULL.
ProofOutcome cause_outcome(const Cause *cause);

// Is head really slower? The fork is the sample; docs/statistics.md gives the rule and its error rates.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { VERDICT_NOT_MEASURED, VERDICT_INCONCLUSIVE, VERDICT_NO_REGRESSION, VERDICT_REGRESSION } Verdict;

const char *verdict_name(Verdict verdict);

typedef struct {
    double threshold; // the smallest slowdown that counts, as a fraction
    int max_pairs;
    bool single_fork; // one fork a side, judged by JMH's own error bars
} TriageRule;

#define TRIAGE_RULE_DEFAULT ((TriageRule){.threshold = 0.05, .max_pairs = 10})
enum { TRIAGE_MIN_PAIRS = 3 };

// One side's forks, in the order measured.
typedef struct {
    const double *times; // time per operation, in one unit for both sides
    size_t count;
    double error; // for `single_fork`: the first fork's 99.9% half-width as a fraction of its score, or NaN
} Forks;

typedef struct {
    Verdict verdict;
    bool final; // more forks would not be looked at
    size_t pairs;
    double slowdown, low, high; // growth in time per operation, as fractions; NaN if unknown
} Triage;

// The sequential rule, over the complete pairs so far.
Triage triage_sequential(const TriageRule *rule, Forks base, Forks head);

// One look at stored forks, whose counts may differ.
Triage triage_stored(const TriageRule *rule, Forks base, Forks head);

// Is head really slower? The fork is the sample; docs/statistics.md gives the rule and its error rates.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { VERDICT_NOT_MEASURED, VERDICT_INCONCLUSIVE, VERDICT_NO_REGRESSION, VERDICT_REGRESSION } Verdict;

const char *verdict_name(Verdict verdict);

typedef struct {
    double threshold; // the smallest slowdown that counts, as a fraction
    int max_pairs;    // the look at this many pairs is the last; 0 while only the budget limits them
    bool single_fork; // one fork a side, judged by JMH's own error bars
    int benchmarks;   // how many share the run's error rate; 0 counts as 1
    bool per_row;     // the rule of run folders from 0.1.0, which judged each benchmark alone and only once
} TriageRule;

#define TRIAGE_RULE_DEFAULT ((TriageRule){.threshold = 0.05})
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
    double error;               // the standard error of the slowdown's logarithm; NaN if unknown
    bool early;                 // it seems slower, but the run's error rate asks for more pairs than it has
    bool in_doubt;              // a regression that fresh forks have not shown so far: more of them are due
    bool withdrawn;             // fresh forks did not show the regression again, and the figures are theirs
    bool corrected;             // those figures are corrected for the host's speed
    double first_slowdown;      // what was withdrawn
} Triage;

static inline bool triage_stands(Triage triage) {
    return triage.verdict == VERDICT_REGRESSION && !triage.in_doubt;
}

// The sequential rule, over the complete pairs so far.
Triage triage_sequential(const TriageRule *rule, Forks base, Forks head);

// What becomes of that verdict in the light of the forks that were taken after it. Each argument is base's and head's,
// pair by pair. A profiler can hide a slowdown, so the profiled ones count only until there are enough plain ones.
Triage triage_recheck(const TriageRule *rule, Triage first, const Forks profiled[2], const Forks plain[2]);

// One look at stored forks, whose counts may differ.
Triage triage_stored(const TriageRule *rule, Forks base, Forks head);

// How likely it is that the slowdown reaches the threshold, going by the estimate and its error; 0.5 without them.
double triage_chance(const Triage *triage, double threshold);

// Whether the slowdown is known so closely, and lies so near the threshold, that more pairs would settle nothing.
bool triage_is_at_threshold(const Triage *triage, double threshold);

// About how many pairs would decide it, if it were measured alone and the estimate and the noise stayed as they are.
double triage_pairs_needed(const Triage *triage, double threshold);

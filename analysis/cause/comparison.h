// All that is known about one benchmark while its causes are sought, and the findings so far.
#pragma once

#include "analysis/cause/selection.h"
#include "analysis/model/cause.h"
#include "analysis/text/phrase.h"

// A cause or a concern, while the rules are at work.
typedef struct {
    Category category;
    const Symbol *edit;     // the changed method to edit; NULL to name no culprit
    const Symbol *hot;      // where the time goes, or NULL
    const CodePlace *place; // NULL for the edit's first changed line
    CodePlace sampled_line; // the edited line that its samples are at, if the profiles have lines; it goes first
    Growth cost;            // in the CPU cost table's unit
    const CostTable *table; // whose samples those are
    bool callers_pay;       // the cost lies in the edit's callers too
    double most;            // the growth that it may claim at most
    double spread;          // a part of the slowdown that it may well explain, but that is sampled elsewhere
    const char *what;       // the sentence's verb and the rest: "now calls `X`". With no edit, the whole sentence
    const char *fix;        // NULL unless there is specific advice
    GPtrArray *evidence;    // sentences; NULL before the first
} Candidate;

// A scenario may count fewer than all. The others are then an effect of the slowdown, and no cause.
typedef enum { WAITS_ALL, WAITS_IN_EDITS, WAITS_NONE } CountedWaits;

typedef struct {
    const Side *base, *head;
    const CodeDiff *code; // may be NULL
    Triage triage;
    double threshold; // triage's
    Symbols *symbols;
    CostTable *tables[EVENT_NONE];        // by event; NULL without profiles of both sides
    Attribution *attribution[EVENT_NONE]; // of the stacks that the score depends on
    const CostTable *main;                // the CPU cost table, else the wall-clock one; NULL with neither
    Growth time;                          // of the main cost table's forks: the profiled slowdown
    double slowdown;                      // its amount; for bare profiles, all that clearly grew
    bool waits_for_others;                // the benchmark's threads idle while other threads do its work
    CountedWaits waits;                   // those that are part of the slowdown
    Growth bytes;                         // allocated by an operation; NaN if unknown
    const char *incomparable;             // how the benchmark itself changed, or NULL
    GArray *causes, *concerns;            // Candidate
    Pool *pool;                           // borrowed
} Comparison;

// Borrows the sides, the code, and the pool that takes its phrases.
Comparison *comparison_new(const Side *base, const Side *head, const CodeDiff *code, Triage triage, double threshold,
                           Pool *pool);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

// The stacks of one event that the score depends on. The event must have a cost table. The caller frees the result.
Attribution *comparison_attribute(const Comparison *comparison, Event event, DependencyView view);

// The main cost table's cells; NULL for the owner selects all.
Selection comparison_select(const Comparison *comparison, const Symbol *owner);

// A cost as a part of the slowdown: the smaller and the larger of what the profiled forks and triage make of it.
double comparison_least_part(const Comparison *comparison, Growth cost);
double comparison_most_part(const Comparison *comparison, Growth cost);

// The part of the slowdown that no cause has yet, as its cost or its spread, in the main cost table's unit.
double comparison_rest(const Comparison *comparison);

// The share of their time that the benchmark's threads spent on a CPU; NaN if unknown.
Growth comparison_on_cpu(const Comparison *comparison);
#define LEFT_THE_CPU (-0.15) // a change in that share that noise does not explain

// Whether the profiled forks are slower on head at all, as triage found. If not, they cannot say why.
bool comparison_reproduces(const Comparison *comparison);

// Phrases.
const char *say_method(const Comparison *comparison, const Symbol *symbol);              // `Buf.putInt`
const char *say_sides(const Comparison *comparison, Growth growth, const char *unit);    // from 81 ns/op to 390 ns/op
const char *say_amount(const Comparison *comparison, double amount, const char *unit);   // +310 ns/op
const char *say_upgrade(const Comparison *comparison, const CodeDependency *dependency); // `a:b` went from 1.0 to 1.1

void candidate_add_evidence(const Comparison *comparison, Candidate *candidate, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// What the candidate comes to, in words. A concern has no share of the slowdown.
Cause *candidate_to_cause(const Comparison *comparison, const Candidate *candidate, bool is_concern);

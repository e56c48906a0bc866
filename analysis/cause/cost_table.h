// Both sides' profiles of one event, priced in one unit, and the test of whether a cost really moved.
// A row is an array that holds one cost for each fork of the cost table, base's first.
#pragma once

#include "analysis/cause/side.h"
#include "analysis/cause/symbols.h"
#include "analysis/model/diagnosis.h"
#include "analysis/stats/triage.h"

typedef struct {
    const Fork *fork;
    const Symbol **symbols; // by the profile's names
    double price;           // of one sample
    double kept;            // the cost of all stacks that filtering leaves
} ForkCosts;

typedef struct {
    Event event;
    const char *unit;
    bool as_share; // there is no score: costs are shares, or in the profiles' own unit
    guint base_count, count;
    ForkCosts *forks;
    double quantile;
    double least, likely; // triage's slowdown, at its lower bound and as estimated; NaN where it does not apply
    double *buckets[BUCKET_COUNT]; // rows
    double *time;                  // a row: one thread's time for an operation
} CostTable;

// NULL unless both sides have a profile of that event.
CostTable *cost_table_new(const Side *base, const Side *head, Event event, Symbols *symbols, const Triage *triage);
void cost_table_free(CostTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CostTable, cost_table_free)

// A row of zeros. The caller frees it.
double *cost_table_row(const CostTable *table);
void cost_table_add(const CostTable *table, double *sum, const double *row, double factor);

// The mean of a row over one side's forks.
double cost_table_mean(const CostTable *table, const double *row, bool of_head);

typedef struct {
    double base, head; // means over the forks
    double amount;     // head less base
    double margin;     // the noise floor: half of the amount's 95% interval
    // The part of triage's slowdown that it would be, going by its share of each profile. A machine that was slower for
    // one side's profiled forks inflates `amount`, but not this. NaN without a slowdown from triage.
    double of_triage;
    bool moved; // beyond the noise floor, either way
    bool grew;  // upwards beyond the noise, by its cost or by its share, and neither says otherwise
} Growth;

Growth cost_table_growth(const CostTable *table, const double *row);

// The same for a row that is not made of samples, such as `time`.
Growth cost_table_measured_growth(const CostTable *table, const double *row);

static inline Sides growth_sides(Growth growth) {
    return (Sides){growth.base, growth.head};
}

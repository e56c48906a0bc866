// Self and inclusive cost by method, over all forks of a cost table.
#pragma once

#include "analysis/cause/cost_table.h"

typedef struct {
    const CostTable *table;
    const Symbols *symbols;
    bool root_at_project;
    guint count;              // of symbols
    double *self, *inclusive; // a row for each symbol
} MethodCosts;

// Of the stacks that filtering leaves.
MethodCosts *method_costs_new(const CostTable *table, const Symbols *symbols, bool root_at_project);
void method_costs_free(MethodCosts *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MethodCosts, method_costs_free)

Growth method_costs_inclusive(const MethodCosts *costs, const Symbol *symbol);

// Fills the diagnosis's methods: the `top` costliest, the `top` that moved the most, the `top` costliest of changed
// files, those that hold a string of `watch` (which may be NULL), and the Symbols in `named`. A `top` of 0 lists all.
void method_costs_list(const MethodCosts *costs, guint top, const GPtrArray *watch, const GPtrArray *named,
                       Diagnosis *diagnosis);

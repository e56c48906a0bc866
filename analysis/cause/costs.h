// Self and inclusive cost by method, over all forks of a ledger.
#pragma once

#include "analysis/cause/ledger.h"

typedef struct {
    const Ledger *ledger;
    const Symbols *symbols;
    bool root_at_project;
    guint count;              // of symbols
    double *self, *inclusive; // a row for each symbol
} Costs;

// Of the stacks that filtering leaves.
Costs *costs_new(const Ledger *ledger, const Symbols *symbols, bool root_at_project);
void costs_free(Costs *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Costs, costs_free)

Growth costs_inclusive(const Costs *costs, const Symbol *symbol);

// The `methods` of report.json: the `top` costliest, the `top` that moved the most, the `top` costliest of changed
// files, those that hold a string of `watch` (which may be NULL), and the Symbols in `named`. A `top` of 0 lists all.
json_t *costs_to_json(const Costs *costs, guint top, const GPtrArray *watch, const GPtrArray *named);

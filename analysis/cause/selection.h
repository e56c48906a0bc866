// Questions about the attribution: what some cells cost, and who gains the most among them.
#pragma once

#include "analysis/cause/attribution.h"

// Some of the unclaimed cells. A field left zero does not narrow them.
typedef struct {
    const Attribution *attribution; // NULL selects nothing
    const Symbol *owner, *via, *work, *hot;
    Traits with, without; // any of; none of
    bool (*test)(const Cell *cell, const void *data);
    const void *data;
} Selection;

Growth selection_growth(Selection selection);
void selection_claim(Selection selection);

// Claims two selections of one attribution, which may overlap, and returns their joint growth.
Growth selection_claim_both(Selection first, Selection second);

typedef enum { BY_OWNER, BY_VIA, BY_WORK, BY_HOT } Grouping;

// The symbol in that place whose cells gain the most; NULL if none gains, or if those without one gain the most.
const Symbol *selection_top(Selection selection, Grouping grouping);

// Gives each such symbol to `visit`, with the mean costs of its cells. NULL is a symbol too.
void selection_visit(Selection selection, Grouping grouping,
                     void (*visit)(const Symbol *symbol, double base, double head, void *data), void *data);

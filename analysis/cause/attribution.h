// A cost table's stacks, each charged to the one method that answers for it: its deepest modified method, else its
// deepest project frame. An added or removed method answers through the modified one that brought it in.
#pragma once

#include "analysis/cause/cost_table.h"

// The stacks of one owner that are alike in these respects.
typedef struct {
    const Symbol *owner;
    const Symbol *via;  // the Java method that the owner called; NULL for the owner's own code
    const Symbol *work; // the first method below the owner that both sides have, or NULL; in an allocation or lock
                        // profile, the class
    const Symbol *hot;  // the deepest project frame; under a dispatch stub, the frame that made the call
    Traits traits;
    bool claimed; // by a cause, so that no other counts it again
    double row[];
} Cell;

typedef struct {
    const Symbol *owner;
    GPtrArray *cells; // Cell
} OwnerCost;

typedef struct {
    const CostTable *table;
    GPtrArray *owner_costs; // OwnerCost, the largest growth first
    GHashTable *by_owner, *cells;
} Attribution;

// Its owners are not yet ranked.
Attribution *attribution_new(const CostTable *table, Buckets buckets);
void attribution_free(Attribution *attribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attribution, attribution_free)

// The cell like `key`, made if need be.
Cell *attribution_cell(Attribution *attribution, const Cell *key);

// Sorts the owners by their growth.
void attribution_rank(Attribution *attribution);

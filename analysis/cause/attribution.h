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

// Base's cost of some work, given from one owner to another.
typedef struct {
    const Symbol *from, *to, *work;
    double amount;
} Transfer;

// Who answers for what a changed dependency does: its outermost changed method, or its deepest.
typedef enum { DEPENDENCY_AS_A_WHOLE, DEPENDENCY_BY_METHOD } DependencyView;

typedef struct {
    const CostTable *table;
    GPtrArray *owner_costs; // OwnerCost, the largest growth first
    GHashTable *by_owner, *cells;
    GArray *transfers; // Transfer
    GPtrArray *claims; // Cell, in the order in which they were claimed
    DependencyView view;
} Attribution;

// Its owners are not yet ranked.
Attribution *attribution_new(const CostTable *table, Buckets buckets, DependencyView view);
void attribution_free(Attribution *attribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attribution, attribution_free)

// The cell like `key`, made if need be.
Cell *attribution_cell(Attribution *attribution, const Cell *key);

// Takes back all claims but the first `kept`.
void attribution_release(Attribution *attribution, guint kept);

// Sorts the owners by their growth.
void attribution_rank(Attribution *attribution);

// Where one method stands in a cost table's stacks.
#pragma once

#include "analysis/cause/cost_table.h"

typedef struct {
    double *all, *inlined, *interpreted, *unmarked; // rows of the samples that hold it
    GHashTable *callers;                            // Symbol
    GHashTable *callees[2];                         // Symbol, on base and on head; with what a lambda's class calls
} CallSites;

CallSites call_sites_of(const CostTable *table, const Symbol *method);

// How many of the callees that were seen, on each side, the method's bytecode calls; or calls by a call that was
// edited.
guint call_sites_count_made(const CallSites *seen, const CodeMethod *method, bool only_edited);

void call_sites_clear(CallSites *seen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallSites, call_sites_clear)

// Where one method stands in a ledger's stacks.
#pragma once

#include "analysis/cause/ledger.h"

typedef struct {
    double *all, *inlined, *interpreted, *unmarked; // rows of the samples that hold it
    GHashTable *callers;                            // Symbol
    GHashTable *callees[2];                         // Symbol, on base and on head; with what a lambda's class calls
} Sightings;

Sightings sightings_of(const Ledger *ledger, const Symbol *method);
void sightings_clear(Sightings *seen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sightings, sightings_clear)

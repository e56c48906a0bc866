// Which pieces are likeliest to have caused a slowdown, going by its diagnosis.
#pragma once

#include "analysis/proof/pieces.h"
#include "analysis/proof/search.h"

typedef struct {
    double *weights;  // for each piece; above zero
    size_t *ranking;  // every piece, the likeliest first
    GArray *guesses;  // Claim
    GPtrArray *masks; // owns the guesses' sets
} Suspicion;

// `loaded` has the jar entries of the classes that head loads, or is NULL if they are not known.
Suspicion suspicion_of(const Diagnosis *diagnosis, const Pieces *pieces, GHashTable *loaded);
void suspicion_clear(Suspicion *suspicion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suspicion, suspicion_clear)

// Adds a guess after the others. It takes the mask.
void suspicion_add_guess(Suspicion *suspicion, char *mask, double share);

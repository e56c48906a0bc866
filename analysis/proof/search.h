// Which experiment comes next. Both searches are replayed from the experiments so far, so they keep no state.
//
// A set of changed units (classes, resources, dependencies) is a mask: one character a unit, '1' if it is in.
#pragma once

#include "analysis/stats/proof.h"

#include <glib.h>

typedef struct {
    const char *units;
    double share; // of the slowdown, as claimed
} Claim;

typedef struct {
    Claim claim;
    Proof proof;
} Trial;

typedef struct {
    size_t count;
    const size_t *ranking; // every unit, likeliest first
    const Claim *guesses;  // the diagnosis, best first
    size_t guess_count;
    void (*close)(char *units, const void *data); // adds what the units need in order to link; may be NULL
    const void *data;
} SearchSpace;

typedef struct {
    char *units; // the set to restore next; NULL when the search is over
    double share;
    GArray *findings; // of size_t: the trials that confirmed a set which could not be narrowed further
    bool stalled;     // an experiment was too noisy to decide, so further ones would be too
} SearchStep;

void search_step_clear(SearchStep *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SearchStep, search_step_clear)

// Tests the guesses, then halves the other units while much of the slowdown is unaccounted for.
SearchStep search_next(const SearchSpace *space, const Trial *trials, size_t count);

typedef struct {
    size_t next;       // the commit to measure, or 0 when the bisection is over
    size_t fast, slow; // the slowdown came after commit `fast`, and by commit `slow`
} Bisection;

// Commit 0 is base and commit `commits` is head. outcomes[i] is NULL until commit i has stood in for the patched arm:
// confirmed means that it is as fast as base, refuted as slow as head, and anything else skips it.
Bisection bisect_next(const Proof *const *outcomes, size_t commits);

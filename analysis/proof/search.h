// Which experiment comes next. Both searches are replayed from the experiments so far, so they keep no state.
//
// A set of pieces (hunks, classes, resources, dependencies) is a mask: one character a piece, '1' if it is in.
#pragma once

#include "analysis/stats/proof.h"

#include <glib.h>

// Once this much of the slowdown is accounted for, the rest is not looked for: it is mostly noise.
#define SEARCH_MOST 0.7

typedef struct {
    const char *pieces;
    double share;      // of the slowdown, as claimed
    const char *wider; // what to try instead if these pieces do not run; may be NULL
    const char *core;  // the part of them that the profile points at, which is tried before them; may be NULL
} Claim;

typedef struct {
    Claim claim;
    Proof proof;
} Trial;

typedef struct {
    size_t count;
    const size_t *ranking; // every piece, likeliest first
    const double *weights; // how likely each is
    const Claim *guesses;  // the diagnosis, best first
    size_t guess_count;
    // Adds what must be undone with the pieces. False if undoing them all would change nothing that runs.
    bool (*close)(char *pieces, void *data);
    void *data;
} SearchSpace;

typedef struct {
    char *pieces; // the set to undo next; NULL when the search is over
    double share;
    bool blind; // that set is none of the guesses, nor a part of one
    // Of size_t: the trials that confirmed a set which could not be narrowed further, or one that is not yet.
    GArray *findings;
    GArray *unfinished; // the latter
    bool stalled;       // an experiment was too noisy to decide, so further ones would be too
} SearchStep;

void search_step_clear(SearchStep *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SearchStep, search_step_clear)

// Whether a set that holds earlier findings, which undo `known` of the slowdown, is clearly faster than they are. If
// not, its other pieces have only come along.
bool search_adds_to(const Proof *proof, double known);

// Tests the guesses, then halves the other pieces while much of the slowdown is unaccounted for.
SearchStep search_next(const SearchSpace *space, const Trial *trials, size_t count);

typedef struct {
    size_t next;       // the commit to measure, or 0 when the bisection is over
    size_t fast, slow; // the slowdown came after commit `fast`, and by commit `slow`
} Bisection;

// Commit 0 is base and commit `commits` is head. outcomes[i] is NULL until commit i has stood in for the patched arm:
// confirmed means that it is as fast as base, refuted as slow as head, and anything else skips it.
Bisection bisect_next(const Proof *const *outcomes, size_t commits);

// A jar's benchmarks by name, so that looking up a row costs the same in a small jar and a large one.
#pragma once

#include "analysis/jmh/benchlist.h"

// All the cases of one benchmark method.
typedef struct {
    const char *name;
    GPtrArray *cases;    // BenchCase, at least one
    json_t *values;      // {parameter: {value: value}}, of all of them
    GHashTable *spreads; // see family_spread
} Family;

typedef struct {
    GPtrArray *families; // by name
    GHashTable *by_tail; // "method" and "class.method" in lower case, to a GPtrArray of Family
    GHashTable *cases;   // the set of their Benchmark
    unsigned misses;     // names that were not found
} Catalogue;

// `cases` are BenchCase, sorted by name, and must outlive it.
Catalogue *catalogue_new(const GPtrArray *cases);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

// The families whose class and method are the name's, in any letter case; for a bare method, of any class. May be NULL.
const GPtrArray *catalogue_candidates(const Catalogue *catalogue, const char *name);

// The cases that stay different when the parameters of `given`, and with `mode_given` the mode, are overridden.
const GPtrArray *family_spread(Family *family, const json_t *given, bool mode_given);

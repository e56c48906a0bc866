// From figures to entries. A benchmark's figures may stand in one row, in several rows, or in several tables.
#pragma once

#include "analysis/comment/reading.h"

// Adds the entries that one row's figures make. `full_name` may be NULL.
void pairing_add_row(Reading *reading, const Benchmark *benchmark, const char *full_name, const Figure *figures,
                     guint count);

// The figures that stand alone in their rows.
typedef struct FigurePool FigurePool;
FigurePool *pool_new(void);
void pool_free(FigurePool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FigurePool, pool_free)
void pool_add(FigurePool *pool, const Benchmark *benchmark, const Figure *figure);

// Adds the pool's entries, and gives every entry its unit. One that is left without is dropped unless it is `likely`.
void pairing_finish(Reading *reading, const FigurePool *pool);

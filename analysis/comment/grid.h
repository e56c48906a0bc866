// The rows of one table of cells.
#pragma once

#include "analysis/comment/page.h"
#include "analysis/comment/pairing.h"

// Adds its comparisons to the entries, and its single figures to the pool. `common` is what the words around it say.
void grid_read(Reading *reading, FigurePool *pool, const Table *table, const Figure *common);

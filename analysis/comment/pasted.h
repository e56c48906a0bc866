// JMH's own table, pasted into a comment.
#pragma once

#include "analysis/comment/context.h"
#include "analysis/comment/pairing.h"

// Adds its figures to the pool. A row may name its own side, as in a diff or by a word before or after it.
void pasted_read(Reading *reading, FigurePool *pool, const char *text, const TableContext *context);

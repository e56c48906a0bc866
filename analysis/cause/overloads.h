// A frame has no signature, so several edited overloads share one symbol.
#pragma once

#include "analysis/cause/cost_table.h"

// Makes each such symbol stand for the overload whose bytecode has the most of the calls that were sampled below it.
void overloads_choose(Symbols *symbols, const CostTable *table);

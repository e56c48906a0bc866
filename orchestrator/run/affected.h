// --affected: which benchmarks execute what changed, by one short run of each on head.
#pragma once

#include "orchestrator/run/testbed.h"

// Gives the rows that do not the reason ROW_UNAFFECTED, and sorts the others to the front, the likeliest first. It
// loads the testbed's data, and leaves head's tree as it was. A resumed run keeps its first choice.
bool affected_narrow(Testbed *testbed, RunStore *store, GPtrArray *rows, GError **err);

// Which benchmark in the files of base goes with which in those of head.
#pragma once

#include "orchestrator/load/side_files.h"

// Each of head's sides to its partner on base. Those of base that have none are left in `lone_base`.
// The caller frees the table.
GHashTable *partners_find(const SideFiles *base, const SideFiles *head, GPtrArray *lone_base);

// The benchmarks that a comparison flags: from the pull request's comment, --comment or --results.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/request.h"

// Sets `rows` (unless --tier or --bench alone choose the benchmarks) and `earlier`. Regressions that earlier runs
// confirmed join the flagged rows, so that a fix is checked. A marked or removed row that cannot be measured has a
// reason.
bool rows_find(Request *request, Control *control, GError **err);

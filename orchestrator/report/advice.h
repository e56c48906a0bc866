// What a run's measurements say about its configuration. Each sentence proposes an edit; none is applied.
#pragma once

#include "analysis/model/report.h"
#include "orchestrator/store/store.h"

typedef struct Advisor Advisor;

// Borrows both. The sentences go to the report's advice.
Advisor *advisor_new(const RunStore *store, Report *report);
void advisor_free(Advisor *advisor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advisor, advisor_free)

// Looks at one benchmark's warm-ups and frames.
void advise_on_benchmark(Advisor *advisor, const Row *row, const Analysed *analysed);

// Adds the patterns that matched no frame, the retries and the slow steps.
void advise_on_run(Advisor *advisor);

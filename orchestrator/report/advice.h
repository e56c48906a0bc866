// What a run's measurements say about its configuration. Each sentence proposes an edit; none is applied.
#pragma once

#include "orchestrator/store/stored.h"

typedef struct Review Review;

// Borrows both. Sentences are appended to `sentences`.
Review *review_new(const Stored *stored, json_t *sentences);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

// Looks at one benchmark's warm-ups and frames. `benchmark` is its object in the report.
void review_benchmark(Review *review, const json_t *benchmark, const Analysed *analysed);

// Adds the patterns that matched no frame, the retries and the slow steps. `run` is the report's.
void review_finish(Review *review, const json_t *run);

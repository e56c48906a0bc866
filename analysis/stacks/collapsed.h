// Collapsed stacks ("root;caller;leaf 12"), from async-profiler or perf, read as a stream of 8-bit text.
// Comments, stray lines and negative counts are skipped and counted.
#pragma once

#include "analysis/stacks/filters.h"

#define COLLAPSED_MAX_BYTES ((guint64)4 << 30)
#define COLLAPSED_MAX_LINE ((size_t)64 << 20)
enum { COLLAPSED_MAX_DEPTH = 100000, COLLAPSED_MAX_NAMES = 10000000, COLLAPSED_MAX_STACKS = 50000000 };

typedef struct CollapsedReader CollapsedReader;

CollapsedReader *collapsed_reader_new(void);
void collapsed_reader_free(CollapsedReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CollapsedReader, collapsed_reader_free)

// A piece may end anywhere. Fails with ANALYSIS_ERROR_LIMIT.
bool collapsed_feed(CollapsedReader *reader, const char *data, size_t size, GError **err);

// Ends the text, and sorts its stacks into buckets; call it once. Fails with ANALYSIS_ERROR_EMPTY or _LIMIT.
Profile *collapsed_finish(CollapsedReader *reader, const Filters *filters, GError **err);

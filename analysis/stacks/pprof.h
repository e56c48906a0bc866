// The pprof format, in which Go writes its profiles. Names are kept as they are, with inlined frames, lines and labels.
#pragma once

#include "analysis/stacks/profile.h"

#define PPROF_MAX_BYTES ((size_t)256 << 20) // once unpacked
enum { PPROF_MAX_FRAMES = 200000000 };      // in all stacks together

typedef struct Pprof Pprof;

// Decodes and checks a profile that is no longer compressed. Fails with ANALYSIS_ERROR_INPUT or _LIMIT.
Pprof *pprof_decode(const void *data, size_t size, GError **err);
void pprof_free(Pprof *pprof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pprof, pprof_free)

// The names of its sample types, the default one first.
GStrv pprof_sample_types(const Pprof *pprof);

// The stacks of one sample type; there may be none. `event` is the type's name, or cpu, alloc, live, heap, lock, mutex
// or block for the usual type of that profile, or NULL for the default. Samples below zero, which a difference of two
// profiles has, are counted in `skipped`. Fails with ANALYSIS_ERROR_NO_MATCH if it has no such type, or _LIMIT.
Profile *pprof_profile(const Pprof *pprof, const char *event, GError **err);

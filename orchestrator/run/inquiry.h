// Which experiment a regression needs next: first the search among the changed units, then a test of each JIT claim,
// then, where classes cannot tell, a bisection of the commits. It is worked out anew from the experiments so far.
#pragma once

#include "analysis/bytecode/units.h"
#include "orchestrator/store/experiments.h"

typedef struct Inquiry Inquiry;

// Borrows `code`, which may be NULL. Takes `commits`: those after base, oldest first, head last. The first
// `stale` of them were made before the branch merged base, so they lack its changes and cannot be compared with it.
Inquiry *inquiry_new(const Diagnosis *diagnosis, const CodeDiff *code, GStrv commits, size_t stale);
void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

typedef struct {
    json_t *next;     // the record of the next experiment (experiments.h); NULL when there is none
    json_t *findings; // the numbers of the experiments that found a smallest guilty set
    json_t *commits;  // null, or once bisected: the commits among which the slowdown came in, oldest first
} InquiryStep;

void inquiry_step_clear(InquiryStep *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InquiryStep, inquiry_step_clear)

// All the experiments must have ended.
InquiryStep inquiry_next(const Inquiry *inquiry, const GPtrArray *experiments);

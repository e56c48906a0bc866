#include "analysis/model/cause.h"

#include <math.h>

const char *category_name(Category category) {
    static const char *const NAMES[] = {
        [CATEGORY_UNEXPLAINED] = "unexplained",
        [CATEGORY_LOCK_CONTENTION] = "lock_contention",
        [CATEGORY_MEGAMORPHIC_CALL] = "megamorphic_call",
        [CATEGORY_JIT_DEINLINING] = "jit_deinlining",
        [CATEGORY_OTHER_THREADS] = "other_threads",
        [CATEGORY_DOUBLE_WORK] = "double_work",
        [CATEGORY_ALLOCATION] = "allocation",
        [CATEGORY_ALGORITHMIC] = "algorithmic",
        [CATEGORY_GUARD_OVERHEAD] = "guard_overhead",
        [CATEGORY_BLOCKING] = "blocking",
        [CATEGORY_BENCHMARK_CHANGED] = "benchmark_changed",
        [CATEGORY_RETAINED_MEMORY] = "retained_memory",
        [CATEGORY_REQUEST_COST] = "request_cost",
        [CATEGORY_TEARDOWN_OVERHEAD] = "teardown_overhead",
        [CATEGORY_BACKGROUND_WORK] = "background_work",
        [CATEGORY_SLOWER_WARMUP] = "slower_warmup",
        [CATEGORY_VANISHED_WORK] = "vanished_work",
    };
    return NAMES[category];
}

Cause *cause_new(Category category, const char *summary) {
    Cause *cause = g_new(Cause, 1);
    *cause = (Cause){.category = category,
                     .summary = summary,
                     .share = NAN,
                     .cost = NAN,
                     .margin = NAN,
                     .evidence = g_ptr_array_new()};
    return cause;
}

void cause_free(Cause *cause) {
    g_ptr_array_unref(cause->evidence);
    g_free(cause);
}

void cause_add_evidence(Cause *cause, const char *sentence) {
    g_ptr_array_add(cause->evidence, (char *)sentence);
}

// "`Buf.putInt` (Buf.java:41) grew from 81 to 351 bytes and is no longer inlined: +310 ns/op, 93% of the slowdown."
void cause_summarise(Cause *cause, const char *cost, Pool *pool) {
    const char *text = cause->what, *share = phrase_percent(pool, cause->share);
    if (cause->method && cause->place.file)
        text = phrase(pool, "%s (%s) %s", phrase_method(pool, cause->method),
                      phrase_place(pool, cause->place.file, cause->place.line), text);
    const char *figures = phrase_join(pool, cost, ", ", *share ? phrase(pool, "%s of the slowdown", share) : "");
    // An experiment's share is that of the whole edit, and not only of what the profile saw in it.
    if (*share && cause_outcome(cause) == PROOF_CONFIRMED)
        cause->summary = phrase(pool, "%s. The edit accounts for %s of the slowdown.", text, share);
    else
        cause->summary = phrase(pool, "%s.", phrase_join(pool, text, ": ", figures));
}

void cause_set_share(Cause *cause, double share, Pool *pool) {
    cause->share = share;
    if (cause->what)
        cause_summarise(cause, NULL, pool);
}

ProofOutcome cause_outcome(const Cause *cause) {
    if (cause && cause->experiment)
        return cause->experiment->proof.outcome;
    return cause && cause->bisected ? PROOF_CONFIRMED : PROOF_NOT_RUN;
}

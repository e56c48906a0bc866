#include "analysis/cause/sightings.h"

#include <string.h>

void sightings_clear(Sightings *seen) {
    g_free(seen->all);
    g_free(seen->inlined);
    g_free(seen->interpreted);
    g_free(seen->unmarked);
    g_hash_table_unref(seen->callers);
    g_hash_table_unref(seen->callees[0]);
    g_hash_table_unref(seen->callees[1]);
}

static void sight_in_stack(const Ledger *ledger, guint fork, const Stack *stack, const Symbol *method,
                           Sightings *seen) {
    const Sheet *sheet = &ledger->sheets[fork];
    const Frame *frames = profile_frames(sheet->fork->profile, stack);
    guint32 at = stack->depth;
    while (at > 0 && sheet->symbols[FRAME_NAME(frames[at - 1])] != method)
        at--;
    if (at-- == 0)
        return;
    FrameKind kind = FRAME_KIND(frames[at]);
    seen->all[fork] += stack->count;
    seen->inlined[fork] += kind == FRAME_INLINED ? stack->count : 0;
    seen->interpreted[fork] += kind == FRAME_INTERPRETED ? stack->count : 0;
    seen->unmarked[fork] += kind == FRAME_UNMARKED ? stack->count : 0;
    if (at > 0)
        g_hash_table_add(seen->callers, (void *)sheet->symbols[FRAME_NAME(frames[at - 1])]);
    for (bool deeper = true; deeper && ++at < stack->depth;) {
        const Symbol *callee = sheet->symbols[FRAME_NAME(frames[at])];
        deeper = strstr(callee->name, "$$Lambda.") != NULL;
        if (callee->java && !deeper)
            g_hash_table_add(seen->callees[fork >= ledger->base_count], (void *)callee);
    }
}

Sightings sightings_of(const Ledger *ledger, const Symbol *method) {
    Sightings seen = {ledger_row(ledger),           ledger_row(ledger),
                      ledger_row(ledger),           ledger_row(ledger),
                      g_hash_table_new(NULL, NULL), {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)}};
    for (guint fork = 0; fork < ledger->count; fork++) {
        const Profile *profile = ledger->sheets[fork].fork->profile;
        for (guint i = 0; i < profile->stacks->len; i++)
            if (BUCKETS_KEPT & BUCKET_BIT(profile_stack(profile, i)->bucket))
                sight_in_stack(ledger, fork, profile_stack(profile, i), method, &seen);
    }
    return seen;
}

#include "analysis/cause/call_sites.h"

#include <string.h>

void call_sites_clear(CallSites *seen) {
    g_free(seen->all);
    g_free(seen->inlined);
    g_free(seen->interpreted);
    g_free(seen->unmarked);
    g_hash_table_unref(seen->callers);
    g_hash_table_unref(seen->callees[0]);
    g_hash_table_unref(seen->callees[1]);
}

static void sight_in_stack(const CostTable *table, guint fork, const Stack *stack, const Symbol *method,
                           CallSites *seen) {
    const ForkCosts *priced = &table->forks[fork];
    const Frame *frames = profile_frames(priced->fork->profile, stack);
    guint32 at = stack->depth;
    while (at > 0 && priced->symbols[FRAME_NAME(frames[at - 1])] != method)
        at--;
    if (at-- == 0)
        return;
    FrameKind kind = FRAME_KIND(frames[at]);
    seen->all[fork] += stack->count;
    seen->inlined[fork] += kind == FRAME_INLINED ? stack->count : 0;
    seen->interpreted[fork] += kind == FRAME_INTERPRETED ? stack->count : 0;
    seen->unmarked[fork] += kind == FRAME_UNMARKED ? stack->count : 0;
    if (at > 0)
        g_hash_table_add(seen->callers, (void *)priced->symbols[FRAME_NAME(frames[at - 1])]);
    for (bool deeper = true; deeper && ++at < stack->depth;) {
        const Symbol *callee = priced->symbols[FRAME_NAME(frames[at])];
        deeper = strstr(callee->name, "$$Lambda.") != NULL;
        if (callee->java && !deeper)
            g_hash_table_add(seen->callees[fork >= table->base_count], (void *)callee);
    }
}

CallSites call_sites_of(const CostTable *table, const Symbol *method) {
    CallSites seen = {cost_table_row(table),        cost_table_row(table),
                      cost_table_row(table),        cost_table_row(table),
                      g_hash_table_new(NULL, NULL), {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)}};
    for (guint fork = 0; fork < table->count; fork++) {
        const Profile *profile = table->forks[fork].fork->profile;
        for (guint i = 0; i < profile->stacks->len; i++)
            if (BUCKETS_KEPT & BUCKET_BIT(profile_stack(profile, i)->bucket))
                sight_in_stack(table, fork, profile_stack(profile, i), method, &seen);
    }
    return seen;
}

guint call_sites_count_made(const CallSites *seen, const CodeMethod *method, bool only_edited) {
    guint count = 0;
    for (size_t side = 0; side < G_N_ELEMENTS(seen->callees); side++) {
        GHashTableIter each;
        const Symbol *callee = NULL;
        g_hash_table_iter_init(&each, seen->callees[side]);
        while (g_hash_table_iter_next(&each, (void **)&callee, NULL))
            count += only_edited ? has_edited_call_to(method, callee->name) : call_to(method, callee->name) != NULL;
    }
    return count;
}

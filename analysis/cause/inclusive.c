#include "analysis/cause/inclusive.h"

#include <string.h>

static bool came_with(const Symbol *symbol, const Symbol *edit) {
    return symbol_is_one_sided(symbol) && edit && (symbol == edit || symbol->introducer == edit);
}

// Marks the caller that stands in for the edit in this stack, if it needs one.
static void mark_caller(const ForkCosts *priced, const Stack *stack, const Candidate *candidate, bool *marks) {
    const Frame *frames = profile_frames(priced->fork->profile, stack);
    const Symbol *caller = NULL;
    for (guint32 i = 0; i < stack->depth; i++) {
        const Symbol *symbol = priced->symbols[FRAME_NAME(frames[i])];
        bool stands_in = came_with(symbol, candidate->edit) ? !symbol_is_modified(caller)
                                                            : symbol == candidate->edit && candidate->callers_pay;
        if (stands_in && caller)
            marks[caller->id] = true;
        if (stands_in || symbol == candidate->edit)
            return;
        caller = symbol_is_one_sided(symbol) || strstr(symbol->name, "$$Lambda.") ? caller : symbol;
    }
}

static bool has_marked_frame(const ForkCosts *priced, const Stack *stack, const bool *marks) {
    const Frame *frames = profile_frames(priced->fork->profile, stack);
    for (guint32 i = 0; i < stack->depth; i++)
        if (marks[priced->symbols[FRAME_NAME(frames[i])]->id])
            return true;
    return false;
}

Growth inclusive_growth(const Comparison *c, const Candidate *candidate, const Symbol *owner) {
    const CostTable *table = candidate->table;
    g_autofree bool *marks = g_new0(bool, c->symbols->all->len);
    marks[owner->id] = true;
    if (candidate->edit)
        marks[candidate->edit->id] = true;
    for (const ForkCosts *priced = table->forks; priced < table->forks + table->count; priced++)
        for (guint i = 0; i < priced->fork->profile->stacks->len; i++)
            if (BUCKETS_KEPT & BUCKET_BIT(profile_stack(priced->fork->profile, i)->bucket))
                mark_caller(priced, profile_stack(priced->fork->profile, i), candidate, marks);
    g_autofree double *row = cost_table_row(table);
    for (guint fork = 0; fork < table->count; fork++) {
        const ForkCosts *priced = &table->forks[fork];
        for (guint i = 0; i < priced->fork->profile->stacks->len; i++) {
            const Stack *stack = profile_stack(priced->fork->profile, i);
            if (BUCKETS_KEPT & BUCKET_BIT(stack->bucket) && has_marked_frame(priced, stack, marks))
                row[fork] += stack->count * priced->price;
        }
    }
    return cost_table_growth(table, row);
}

#include "analysis/cause/rules.h"

#include <math.h>

// A marked frame or a crossed limit says more than the shape of an edit, so those rules claim their cells first.
// Blocking comes last: it takes only what the CPU profile left over.
static const struct {
    Category category;
    Rule *holds;
    bool needs_edit;
    const char *fix; // unless the rule has a more exact one
} RULES[] = {
    {CATEGORY_LOCK_CONTENTION, rule_lock_contention, false,
     "Take the lock off this path, or hold it for less: count with a `LongAdder`, stripe the lock, or read a "
     "snapshot."},
    {CATEGORY_MEGAMORPHIC_CALL, rule_megamorphic_call, false,
     "Keep at most two receiver types at this call: split the call site by type, or fold the variants into one class "
     "with a field or a switch."},
    {CATEGORY_JIT_DEINLINING, rule_jit_deinlining, true, NULL},
    {CATEGORY_OTHER_THREADS, rule_other_threads, false,
     "The benchmark waits for this work: cut it, take it off the waited-for path, or hand it over in larger batches."},
    {CATEGORY_DOUBLE_WORK, rule_double_work, true, NULL},
    {CATEGORY_ALLOCATION, rule_allocation, false,
     "Reuse the objects, or work on primitives: hoist the allocation out of the hot path, or keep one in a field."},
    {CATEGORY_ALGORITHMIC, rule_algorithmic, true, NULL},
    {CATEGORY_GUARD_OVERHEAD, rule_guard_overhead, true, NULL},
    {CATEGORY_BLOCKING, rule_blocking, false,
     "Take the wait off the measured path: make it conditional or asynchronous, or share one wait between operations."},
};

enum { OWNERS_TRIED = 12 }; // by growth, in each profile; a cause is too large to rank lower

bool cost_is_telling(const Comparison *c, Growth cost) {
    return cost.grew && comparison_most_part(c, cost) >= 0.15 && comparison_least_part(c, cost) >= 0.05;
}

bool cost_is_dominant(const Comparison *c, Growth cost) {
    return cost.grew && comparison_least_part(c, cost) >= 0.35 && !c->incomparable;
}

bool bytes_matter(double bytes, double nanoseconds) {
    return bytes >= 0.4 * nanoseconds; // code that is bound by allocation makes 1 to 10 bytes a nanosecond
}

const CodePlace *place_of_call(const Symbol *edited, const Symbol *callee) {
    const CodeCall *call = edited && callee ? call_to(edited->change, callee->name) : NULL;
    return call && call->head > call->base ? &call->place : NULL;
}

// The owners that grew the most in any profile, and as many more of the modified ones: a method that is no longer
// inlined may leave its cost in its callers.
static GPtrArray *owners_to_try(const Comparison *c) {
    GPtrArray *owners = g_ptr_array_new();
    for (Event event = 0; event < EVENT_NONE; event++) {
        const GPtrArray *owner_costs = c->attribution[event] ? c->attribution[event]->owner_costs : NULL;
        guint modified = 0;
        for (guint i = 0; owner_costs && i < owner_costs->len; i++) {
            const Symbol *owner = ((const OwnerCost *)owner_costs->pdata[i])->owner;
            bool tried = i < OWNERS_TRIED || (symbol_is_modified(owner) && modified++ < OWNERS_TRIED);
            if (tried && !g_ptr_array_find(owners, owner, NULL))
                g_ptr_array_add(owners, (void *)owner);
        }
    }
    return owners;
}

static void add_shared_evidence(const Comparison *c, Candidate *candidate) {
    Pool *pool = c->pool;
    const char *unit = c->main->unit;
    if (isfinite(candidate->cost.margin))
        candidate_add_evidence(c, candidate, "Its cost went %s; the noise floor is ±%s.",
                               say_sides(c, candidate->cost, unit), phrase_amount(pool, candidate->cost.margin, unit));
    const CodeMethod *method = candidate->edit ? candidate->edit->change : NULL;
    if (!method)
        return;
    if (method->constant)
        candidate_add_evidence(c, candidate, "The constant %s changed, and is compiled into it.",
                               phrase_method(pool, method->constant));
    else if (method->base.size != method->head.size)
        candidate_add_evidence(c, candidate, "The bytecode of %s went from %u to %u bytes.",
                               say_method(c, candidate->edit), method->base.size, method->head.size);
    const CodeDependency *dependency = method->dependency;
    if (dependency) {
        const char *base = dependency->base ? dependency->base : "none";
        candidate->what =
            phrase(pool, "%s, since %s went from %s to %s", candidate->what, phrase_name(pool, dependency->name), base,
                   dependency->head ? dependency->head : "none");
        candidate->fix =
            phrase(pool,
                   "Go back to the earlier version of %s, or look in its release notes for a later version or "
                   "another API that avoids this cost.",
                   phrase_name(pool, dependency->name));
    }
}

static void try_rule(Comparison *c, size_t rule, const Symbol *owner) {
    if (RULES[rule].needs_edit && !owner->change)
        return;
    Edit edit = owner->change ? edit_of(c, owner) : (Edit){0};
    Candidate candidate = {
        .category = RULES[rule].category, .edit = owner->change ? owner : NULL, .fix = RULES[rule].fix};
    if (!RULES[rule].holds(c, owner, owner->change ? &edit : NULL, &candidate))
        return;
    add_shared_evidence(c, &candidate);
    g_array_append_val(c->causes, candidate);
}

// One edit is one cause, under the category that explains the most; what else it does is evidence.
static void merge_by_edit(Comparison *c) {
    for (guint i = c->causes->len; i-- > 1;) {
        Candidate *lesser = &g_array_index(c->causes, Candidate, i);
        for (guint j = 0; j < i && lesser->edit; j++) {
            Candidate *greater = &g_array_index(c->causes, Candidate, j);
            if (greater->edit != lesser->edit)
                continue;
            candidate_add_evidence(c, greater, "It also %s: %s.", lesser->what,
                                   say_amount(c, lesser->cost.amount, c->main->unit));
            greater->cost.amount += lesser->cost.amount;
            greater->cost.of_triage += lesser->cost.of_triage;
            greater->cost.margin = hypot(greater->cost.margin, lesser->cost.margin);
            g_array_remove_index(c->causes, i);
            break;
        }
    }
}

static int costliest_first(const void *left, const void *right) {
    double a = ((const Candidate *)left)->cost.amount, b = ((const Candidate *)right)->cost.amount;
    return (a < b) - (a > b);
}

void rules_find_causes(Comparison *c) {
    g_autoptr(GPtrArray) owners = owners_to_try(c);
    for (size_t rule = 0; rule < G_N_ELEMENTS(RULES); rule++)
        for (guint i = 0; i < owners->len; i++)
            try_rule(c, rule, owners->pdata[i]);
    g_array_sort(c->causes, costliest_first);
    merge_by_edit(c);
    g_array_sort(c->causes, costliest_first);
}

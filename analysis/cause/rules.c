#include "analysis/cause/rules.h"

#include <math.h>

// A marked frame or a crossed limit says more than the shape of an edit, so those rules claim their cells first.
// Blocking comes last: it takes only what the CPU profile left over.
static const struct {
    const char *category;
    Rule *holds;
    bool needs_edit;
    const char *fix; // unless the rule has a more exact one
} RULES[] = {
    {"lock_contention", rule_lock_contention, false,
     "Take the lock off this path, or hold it for less: count with a `LongAdder`, stripe the lock, or read a "
     "snapshot."},
    {"megamorphic_call", rule_megamorphic_call, false,
     "Keep at most two receiver types at this call: split the call site by type, or fold the variants into one class "
     "with a field or a switch."},
    {"jit_deinlining", rule_jit_deinlining, true, NULL},
    {"other_threads", rule_other_threads, false,
     "The benchmark waits for this work: cut it, take it off the waited-for path, or hand it over in larger batches."},
    {"double_work", rule_double_work, true, NULL},
    {"allocation", rule_allocation, false,
     "Reuse the objects, or work on primitives: hoist the allocation out of the hot path, or keep one in a field."},
    {"algorithmic", rule_algorithmic, true, NULL},
    {"guard_overhead", rule_guard_overhead, true, NULL},
    {"blocking", rule_blocking, false,
     "Take the wait off the measured path: make it conditional or asynchronous, or share one wait between operations."},
};

enum { ACCOUNTS_TRIED = 12 }; // by growth, in each profile; a cause is too large to rank lower

bool cost_is_telling(const Dossier *d, Growth cost) {
    return cost.grew && dossier_most_part(d, cost) >= 0.15 && dossier_least_part(d, cost) >= 0.05;
}

bool cost_is_dominant(const Dossier *d, Growth cost) {
    return cost.grew && dossier_least_part(d, cost) >= 0.35 && !d->incomparable;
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
static GPtrArray *candidates(const Dossier *d) {
    GPtrArray *owners = g_ptr_array_new();
    for (Event event = 0; event < EVENT_NONE; event++) {
        const GPtrArray *accounts = d->charges[event] ? d->charges[event]->accounts : NULL;
        guint modified = 0;
        for (guint i = 0; accounts && i < accounts->len; i++) {
            const Symbol *owner = ((const Account *)accounts->pdata[i])->owner;
            bool tried = i < ACCOUNTS_TRIED || (symbol_is_modified(owner) && modified++ < ACCOUNTS_TRIED);
            if (tried && !g_ptr_array_find(owners, owner, NULL))
                g_ptr_array_add(owners, (void *)owner);
        }
    }
    return owners;
}

static void add_shared_evidence(const Dossier *d, Lead *lead) {
    Pool *pool = d->pool;
    const char *unit = d->main->unit;
    if (isfinite(lead->cost.margin))
        lead_add_evidence(lead, "Its cost went %s; the noise floor is ±%s.", say_sides(d, lead->cost, unit),
                          phrase_amount(pool, lead->cost.margin, unit));
    const CodeMethod *method = lead->edit ? lead->edit->change : NULL;
    if (!method)
        return;
    if (method->constant)
        lead_add_evidence(lead, "The constant %s changed, and is compiled into it.",
                          phrase_method(pool, method->constant));
    else if (method->base.size != method->head.size)
        lead_add_evidence(lead, "The bytecode of %s went from %u to %u bytes.", say_method(d, lead->edit),
                          method->base.size, method->head.size);
    const CodeDependency *dependency = method->dependency;
    if (dependency) {
        const char *base = dependency->base ? dependency->base : "none";
        lead->what = phrase(pool, "%s, since %s went from %s to %s", lead->what, phrase_name(pool, dependency->name),
                            base, dependency->head ? dependency->head : "none");
        lead->fix = phrase(pool,
                           "Go back to the earlier version of %s, or look in its release notes for a later version or "
                           "another API that avoids this cost.",
                           phrase_name(pool, dependency->name));
    }
}

static void try_rule(Dossier *d, size_t rule, const Symbol *owner) {
    if (RULES[rule].needs_edit && !owner->change)
        return;
    Edit edit = owner->change ? edit_of(d, owner) : (Edit){0};
    Lead lead = {.category = RULES[rule].category, .edit = owner->change ? owner : NULL, .fix = RULES[rule].fix};
    if (!RULES[rule].holds(d, owner, owner->change ? &edit : NULL, &lead))
        return;
    add_shared_evidence(d, &lead);
    g_array_append_val(d->causes, lead);
}

// One edit is one cause, under the category that explains the most; what else it does is evidence.
static void merge_by_edit(Dossier *d) {
    for (guint i = d->causes->len; i-- > 1;) {
        Lead *lesser = &g_array_index(d->causes, Lead, i);
        for (guint j = 0; j < i && lesser->edit; j++) {
            Lead *greater = &g_array_index(d->causes, Lead, j);
            if (greater->edit != lesser->edit)
                continue;
            lead_add_evidence(greater, "It also %s: %s.", lesser->what,
                              say_amount(d, lesser->cost.amount, d->main->unit));
            greater->cost.amount += lesser->cost.amount;
            greater->cost.of_triage += lesser->cost.of_triage;
            greater->cost.margin = hypot(greater->cost.margin, lesser->cost.margin);
            g_array_remove_index(d->causes, i);
            break;
        }
    }
}

static int costliest_first(const void *left, const void *right) {
    double a = ((const Lead *)left)->cost.amount, b = ((const Lead *)right)->cost.amount;
    return (a < b) - (a > b);
}

void rules_find_causes(Dossier *d) {
    g_autoptr(GPtrArray) owners = candidates(d);
    for (size_t rule = 0; rule < G_N_ELEMENTS(RULES); rule++)
        for (guint i = 0; i < owners->len; i++)
            try_rule(d, rule, owners->pdata[i]);
    g_array_sort(d->causes, costliest_first);
    merge_by_edit(d);
    g_array_sort(d->causes, costliest_first);
}

#include "analysis/cause/rules.h"

#include "analysis/cause/advice.h"
#include "analysis/cause/inclusive.h"

#include <math.h>

// A marked frame or a crossed limit says more than the shape of an edit, so those rules claim their cells first.
// Blocking comes last: it takes only what the CPU profile left over.
static const struct {
    Category category;
    Rule *holds;
    bool needs_edit;
} RULES[] = {
    {CATEGORY_LOCK_CONTENTION, rule_lock_contention, false},
    {CATEGORY_MEGAMORPHIC_CALL, rule_megamorphic_call, false},
    {CATEGORY_JIT_DEINLINING, rule_jit_deinlining, true},
    {CATEGORY_OTHER_THREADS, rule_other_threads, false},
    {CATEGORY_DOUBLE_WORK, rule_double_work, true},
    {CATEGORY_ALLOCATION, rule_allocation, false},
    {CATEGORY_ALGORITHMIC, rule_algorithmic, true},
    {CATEGORY_GUARD_OVERHEAD, rule_guard_overhead, true},
    {CATEGORY_BLOCKING, rule_blocking, false},
};

static const double LEAST_PART = 0.05; // of the slowdown; what adds less is no cause

enum { OWNERS_TRIED = 12 }; // by growth, in each profile; a cause is too large to rank lower

bool cost_is_telling(const Comparison *c, Growth cost) {
    return cost.grew && comparison_most_part(c, cost) >= 0.15 && comparison_least_part(c, cost) >= LEAST_PART;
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
    Growth cost = candidate->cost;
    if (isfinite(cost.margin))
        candidate_add_evidence(c, candidate, "%s went %s; the noise floor is ±%s%s.",
                               candidate->callers_pay ? "With its callers' own code, its cost"
                                                      : "The cost that the profiles charge to it",
                               say_sides(c, cost, unit), phrase_amount(pool, cost.margin, unit),
                               cost.moved ? "" : ", but its share of the samples is steadier, and shows the growth");
    const CodeMethod *method = candidate->edit ? candidate->edit->change : NULL;
    if (!method)
        return;
    if (candidate->edit->like_overloads > 0)
        candidate_add_evidence(c, candidate,
                               "%u edited overloads fit the samples, so only an experiment can tell which one ran.",
                               candidate->edit->like_overloads + 1);
    if (method->constant)
        candidate_add_evidence(c, candidate, "The constant %s changed, and is compiled into it.",
                               phrase_method(pool, method->constant));
    else if (method->change == CODE_MODIFIED && method->base.size != method->head.size &&
             !candidate->edit->like_overloads)
        candidate_add_evidence(c, candidate, "The bytecode of %s went from %u to %u bytes.",
                               say_method(c, candidate->edit), method->base.size, method->head.size);
    if (method->dependency) {
        candidate->what = phrase(pool, "%s, since %s", candidate->what, say_upgrade(c, method->dependency));
        candidate->fix = advice_on_dependency(pool, method->dependency, NULL);
    }
}

static void cut_to_most(Candidate *candidate) {
    if (candidate->cost.amount <= candidate->most || isnan(candidate->cost.amount))
        return;
    candidate->cost.of_triage *= candidate->most / candidate->cost.amount;
    candidate->cost.amount = candidate->most;
}

// Cuts the claim to what the method gained with its callees. Returns whether what is left is a cause.
static bool settle_claim(const Comparison *c, Candidate *candidate, const Symbol *owner) {
    if (isnan(candidate->cost.amount)) // it has only a spread
        return true;
    // Shares set no such limit: a method at the root has all of them on both sides.
    const Symbol *payer = candidate->category == CATEGORY_MEGAMORPHIC_CALL ? candidate->hot : owner;
    Growth whole = c->main->as_share ? candidate->cost : inclusive_growth(c, candidate, payer);
    if (!candidate->cost.grew || (!whole.grew && whole.amount < 0.5 * candidate->cost.amount))
        return false;
    if (whole.amount < 0.98 * candidate->cost.amount)
        candidate_add_evidence(c, candidate, "The stacks that it is in went only %s, so no more is claimed.",
                               say_sides(c, whole, c->main->unit));
    candidate->most = c->main->as_share ? INFINITY : whole.amount;
    cut_to_most(candidate);
    return comparison_least_part(c, candidate->cost) >= LEAST_PART;
}

static void try_rule(Comparison *c, size_t rule, const Symbol *owner) {
    if (RULES[rule].needs_edit && !owner->change)
        return;
    guint claims[EVENT_NONE];
    for (Event event = 0; event < EVENT_NONE; event++)
        claims[event] = c->attribution[event] ? c->attribution[event]->claims->len : 0;
    g_autoptr(Edit) edit = owner->change ? edit_new(c, owner) : NULL;
    Candidate candidate = {.category = RULES[rule].category, .edit = edit ? owner : NULL, .table = c->main};
    if (!RULES[rule].holds(c, owner, edit, &candidate))
        return;
    add_shared_evidence(c, &candidate);
    bool stands = settle_claim(c, &candidate, owner);
    g_array_append_val(c->causes, candidate);
    if (stands)
        return;
    g_array_remove_index(c->causes, c->causes->len - 1);
    for (Event event = 0; event < EVENT_NONE; event++)
        if (c->attribution[event])
            attribution_release(c->attribution[event], claims[event]);
}

static void absorb(const Comparison *c, Candidate *greater, const Candidate *lesser) {
    bool priced = isfinite(lesser->cost.amount);
    candidate_add_evidence(
        c, greater, "It also %s.",
        phrase_join(c->pool, lesser->what, ": ", priced ? say_amount(c, lesser->cost.amount, c->main->unit) : NULL));
    greater->spread += lesser->spread;
    greater->most = fmax(greater->most, lesser->most);
    if (!isfinite(greater->cost.amount)) {
        greater->cost = lesser->cost;
    } else if (priced) {
        greater->cost.amount += lesser->cost.amount;
        greater->cost.of_triage += lesser->cost.of_triage;
        greater->cost.margin = hypot(greater->cost.margin, lesser->cost.margin);
    }
    cut_to_most(greater);
}

// One edit is one cause, under the category that explains the most; what else it does is evidence.
static void merge_by_edit(Comparison *c) {
    for (guint i = c->causes->len; i-- > 1;) {
        Candidate *lesser = &g_array_index(c->causes, Candidate, i);
        for (guint j = 0; j < i && lesser->edit; j++) {
            Candidate *greater = &g_array_index(c->causes, Candidate, j);
            if (greater->edit != lesser->edit)
                continue;
            absorb(c, greater, lesser);
            g_array_remove_index(c->causes, i);
            break;
        }
    }
}

static double weight_of(const Candidate *candidate) {
    return fmax(candidate->cost.amount, 0) + candidate->spread;
}

static int costliest_first(const void *left, const void *right) {
    double a = weight_of(left), b = weight_of(right);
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

// The rules for an edit that changes what the JIT compiler can do, and so costs time in code that did not change.
#include "analysis/cause/call_sites.h"
#include "analysis/cause/rules.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

// A frame lacks the number that the lambda's method has.
static bool is_lambda_of(const char *method, const char *frame) {
    const char *number = g_str_has_prefix(method, frame) ? method + strlen(frame) : NULL;
    return number && strspn(number, "$0123456789") == strlen(number);
}

// Whether the method has more places than it had that make the receiver's object, or its lambda.
static const CodeCall *call_that_makes(const CodeMethod *method, const Symbol *receiver) {
    g_autofree char *class = class_of(receiver->name);
    for (guint i = 0; i < method->calls->len; i++) {
        const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
        g_autofree char *of_call = class_of(call->name);
        bool lambda = strstr(receiver->name, ".lambda$") != NULL;
        if (call->head > call->base &&
            (lambda ? is_lambda_of(call->name, receiver->name) : g_str_equal(of_call, class)))
            return call;
    }
    return NULL;
}

static void note_maker(Comparison *c, const Symbol *receiver, GHashTable *makers) {
    if (receiver->introducer)
        g_hash_table_insert(makers, (void *)receiver->introducer, NULL);
    const GPtrArray *methods = code_methods(c->code);
    for (guint i = 0; i < methods->len && !receiver->introducer; i++) {
        const CodeMethod *method = methods->pdata[i];
        const CodeCall *call = call_that_makes(method, receiver);
        const Symbol *maker = call ? symbols_of_method(c->symbols, method) : NULL;
        if (maker && maker->introducer)
            g_hash_table_insert(makers, (void *)maker->introducer, NULL);
        else if (maker && maker->change)
            g_hash_table_insert(makers, (void *)maker, (void *)&call->place);
    }
}

// The edit is what makes the receivers that only head has. It usually ran once, in a fixture, and has no samples.
static void blame_new_receivers(Comparison *c, const CallSites *site, Candidate *candidate) {
    g_autoptr(GHashTable) makers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter each;
    void *found = NULL, *place = NULL;
    for (g_hash_table_iter_init(&each, site->callees[1]); g_hash_table_iter_next(&each, &found, NULL);) {
        const Symbol *receiver = found;
        if (g_hash_table_contains(site->callees[0], receiver) || !receiver->project)
            continue;
        g_ptr_array_add(names, (void *)say_method(c, receiver));
        if (c->code)
            note_maker(c, receiver, makers);
    }
    const char *list = "";
    g_ptr_array_sort(names, text_order);
    for (guint i = 0; i < MIN(names->len, 5); i++)
        list = phrase_join(c->pool, list, ", ", names->pdata[i]);
    if (*list)
        candidate_add_evidence(c, candidate, "Only on head does it call %s.", list);
    g_hash_table_iter_init(&each, makers);
    bool certain = g_hash_table_size(makers) == 1 && g_hash_table_iter_next(&each, &found, &place);
    candidate->edit = certain ? found : NULL;
    candidate->place = certain ? place : NULL;
}

static bool is_at_site(const Cell *cell, const void *data) {
    const CallSites *site = data;
    return g_hash_table_contains(site->callees[0], cell->hot) || g_hash_table_contains(site->callees[1], cell->hot);
}

bool rule_megamorphic_call(Comparison *c, const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Selection stubs = comparison_select(c, owner);
    stubs.with = TRAIT_DISPATCH;
    Growth dispatch = selection_growth(stubs);
    const Symbol *site = selection_top(stubs, BY_HOT);
    // Stubs that grow in step with their caller's work are not what changed.
    if (!site || !cost_is_telling(c, dispatch) || dispatch.head < 3 * dispatch.base)
        return false;
    g_auto(CallSites) seen = call_sites_of(c->main, site);
    if (cost_table_mean(c->main, seen.all, false) == 0 && edit && edit_lies_in(edit, edit->fresh.growth))
        return false; // the call is itself new code

    candidate_add_evidence(c, candidate, "Dispatch stubs under %s went %s.", say_method(c, site),
                           say_sides(c, dispatch, c->main->unit));
    blame_new_receivers(c, &seen, candidate);
    candidate->hot = site;
    candidate->what =
        candidate->edit
            ? phrase(c->pool, "brings more receiver types to a call in %s, which is no longer inlined",
                     say_method(c, site))
            : phrase(c->pool, "A call in %s sees more receiver types, and is no longer inlined", say_method(c, site));
    Selection calling = comparison_select(c, NULL), called = calling;
    calling.hot = site;
    called.test = is_at_site;
    called.data = &seen;
    candidate->cost = selection_claim_both(calling, called);
    candidate->fix = phrase(c->pool,
                            "Keep at most two receiver types at the call in %s: split the call site by type, or fold "
                            "the variants into one class.",
                            say_method(c, site));
    return true;
}

typedef struct {
    const char *flag; // NULL for the limit that no product build can change
    unsigned bytes;
} Limit;

// The highest limit that the edit takes the method across; no bytes if there is none.
static Limit crossed_limit(const Comparison *c, const CodeMethod *method) {
    static const Limit DEFAULTS[] = {{NULL, HUGE_METHOD_BYTES}, {"FreqInlineSize", 325}, {"MaxInlineSize", 35}};
    const json_t *flags = json_object_get(c->head->jvm, "flags");
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTS); i++) {
        Limit limit = DEFAULTS[i];
        if (limit.flag && json_get_integer(flags, limit.flag) > 0)
            limit.bytes = (unsigned)json_get_integer(flags, limit.flag);
        if (method->base.size <= limit.bytes && method->head.size > limit.bytes)
            return limit;
    }
    return (Limit){0};
}

// Inlining differs by chance between identical forks, so every fork must agree.
static bool flips_in_every_fork(const CostTable *table, const CallSites *seen, Limit limit) {
    for (guint i = 0; i < table->count; i++) {
        bool head = i >= table->base_count;
        double fast = limit.flag ? seen->inlined[i] : seen->all[i] - seen->interpreted[i];
        if (seen->unmarked[i] > 0 || (head ? !(fast < 0.2 * seen->all[i]) : fast < 0.5 * seen->all[i]))
            return false;
    }
    return true;
}

// A small method that is inlined may have no sample.
static bool is_in_every_fork(const CostTable *table, const CallSites *seen) {
    for (guint i = 0; i < table->count; i++)
        if (seen->all[i] == 0)
            return false;
    return true;
}

static bool is_in_caller(const Cell *cell, const void *callers) {
    return g_hash_table_contains((GHashTable *)callers, cell->hot);
}

bool rule_jit_deinlining(Comparison *c, const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Limit limit = crossed_limit(c, edit->method);
    if (!symbol_is_modified(owner) || !limit.bytes)
        return false;
    g_auto(CallSites) seen = call_sites_of(c->main, owner);
    // A call costs its caller too, which must save registers and can no longer keep objects off the heap.
    Selection own = comparison_select(c, owner), callers = comparison_select(c, NULL);
    callers.test = is_in_caller;
    callers.data = seen.callers;
    double gain = edit->total.amount + fmax(selection_growth(callers).amount, 0);
    bool new_work = edit->fresh.growth.amount + edit->repeated.growth.amount > 0.4 * gain;
    // The small limit binds only calls that are not hot, and a new loop explains more than it does.
    bool new_loop = edit->loops > 0 && limit.flag && g_str_equal(limit.flag, "MaxInlineSize");
    if (new_work || new_loop || gain < 0.15 * c->slowdown || !flips_in_every_fork(c->main, &seen, limit))
        return false;

    candidate->hot = owner;
    candidate->cost = selection_claim_both(own, callers);
    candidate->callers_pay = true;
    candidate->what = phrase(c->pool, "grew from %u to %u bytes and is no longer %s", edit->method->base.size,
                             edit->method->head.size, limit.flag ? "inlined" : "compiled");
    candidate_add_evidence(c, candidate, "%s is %u bytes%s. The method is %s in %s.",
                           limit.flag ? phrase_name(c->pool, limit.flag) : "The limit for compiling", limit.bytes,
                           limit.flag && !c->head->jvm ? " by default" : "", limit.flag ? "inlined" : "compiled",
                           is_in_every_fork(c->main, &seen) ? "every fork of base, and in none of head"
                                                            : "no fork of head");
    candidate->fix =
        phrase(c->pool,
               "Move its rarely run code, such as building an error message, into a method of its own, so that "
               "%s has at most %u bytes again.",
               say_method(c, owner), limit.bytes);
    return true;
}

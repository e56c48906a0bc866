// The rules for an edit that makes the benchmark's own threads do more.
#include "analysis/cause/rules.h"

#include <math.h>

// Gives the candidate all that the owner gained, with the hot method and the call of one part of it.
static const Symbol *take(Comparison *c, const Edit *edit, Selection part, Candidate *candidate) {
    const Symbol *via = selection_top(part, BY_VIA);
    candidate->cost = edit->total;
    candidate->hot = selection_top(part, BY_HOT);
    candidate->place = place_of_call(edit->owner, via);
    if (via) {
        part.via = via;
        candidate_add_evidence(c, candidate, "Its calls to %s went %s.", say_method(c, via),
                               say_sides(c, selection_growth(part), c->main->unit));
    }
    selection_claim(comparison_select(c, edit->owner));
    return via;
}

// Growth below a new call site, which no noise can put there.
static bool lies_in_new_calls(const Comparison *c, const Edit *edit, Growth part) {
    Growth total = edit->total;
    // What else the method is charged with may be large and noisy, so it need only not have paid for the new part.
    bool adds_up = edit->dropped < 0.5 * part.amount ? total.amount > 0 : cost_is_dominant(c, total);
    return !edit->only_regroups && cost_is_telling(c, part) && adds_up;
}

// Whether the edit can have changed how often its old code runs, or on how much.
static bool may_run_more(const Edit *edit) {
    if (edit->method->constant || edit->loops > 0)
        return true;
    return !edit->only_adds && !edit->only_regroups &&
           (edit->method->head.loops > 0 || edit->branches < 0 || edit->replaced);
}

static void cap_to_part(const Edit *edit, Growth part, Candidate *candidate) {
    // A total that is not clear of the noise says less than the part does.
    if (!edit->total.moved && edit->dropped < 0.5 * part.amount)
        candidate->cost = part;
}

static bool repeats_a_call(Comparison *c, const Edit *edit, Candidate *candidate) {
    Growth part = edit->repeated.growth;
    if (!lies_in_new_calls(c, edit, part) || part.amount < edit->fresh.growth.amount ||
        (edit->replaced && edit->dropped > 0.25 * edit->total.base))
        return false;
    const Symbol *work = selection_top(edit->repeated.cells, BY_WORK);
    const CodeCall *call = work ? call_to(edit->method, work->name) : NULL;
    take(c, edit, edit->repeated.cells, candidate);
    cap_to_part(edit, part, candidate);
    if (call && call->base > 0 && call->head > call->base)
        candidate->what =
            phrase(c->pool, "now calls %s at %u places instead of %u", say_method(c, work), call->head, call->base);
    else
        candidate->what = phrase(c->pool, "now also runs %s, which base already ran", say_method(c, work));
    candidate->fix =
        phrase(c->pool, "Call %s once and keep the result, in a local variable or with the object that it is of.",
               say_method(c, work));
    return true;
}

static bool repeats_a_loop(Comparison *c, const Edit *edit, Candidate *candidate) {
    Growth old = edit->old.growth, own = edit->own.growth;
    bool in_callees = edit_lies_in(edit, old) && old.base > 0.02 * old.amount;
    // With other instructions the method's own time may be another algorithm's; with another constant it is not.
    bool in_itself = edit_lies_in(edit, own) && edit->method->constant && edit->method->head.loops > 0;
    if (edit->method->dependency || !cost_is_dominant(c, edit->total) || !may_run_more(edit) ||
        edit->fresh.growth.amount > 0.5 * edit->total.amount || !(in_callees || in_itself))
        return false;
    const Symbol *via = take(c, edit, in_callees ? edit->old.cells : edit->own.cells, candidate);
    candidate->what =
        via ? phrase(c->pool, "makes the unchanged %s do more", say_method(c, via)) : "runs its loop more often";
    candidate->fix =
        "Check the bound, condition or argument that changed; if the extra rounds are needed, cache their result "
        "or move them out of the hot path.";
    return true;
}

bool rule_double_work(Comparison *c, G_GNUC_UNUSED const Symbol *owner, const Edit *edit, Candidate *candidate) {
    return repeats_a_call(c, edit, candidate) || repeats_a_loop(c, edit, candidate);
}

static bool is_largest(const Comparison *c, const Symbol *owner) {
    return selection_top(comparison_select(c, NULL), BY_OWNER) == owner;
}

// The bytes that this owner adds: from the allocation profile, else all of them if it is where the time went.
static double bytes_of(const Comparison *c, const Symbol *owner, const Edit *edit) {
    const CostTable *profile = c->tables[EVENT_ALLOC];
    Growth own = selection_growth((Selection){c->attribution[EVENT_ALLOC], .owner = owner});
    if (profile && profile->as_share)
        return own.head * c->bytes.head - own.base * c->bytes.base;
    if (profile)
        return own.amount;
    bool may_allocate = edit && (edit->method->head.allocations > edit->method->base.allocations ||
                                 edit_lies_in(edit, edit->fresh.growth) || may_run_more(edit));
    return may_allocate && is_largest(c, owner) ? c->bytes.amount : 0;
}

static void describe_allocation(Comparison *c, const Symbol *owner, double bytes, Candidate *candidate) {
    Selection profiled = {c->attribution[EVENT_ALLOC], .owner = owner};
    const Symbol *class = selection_top(profiled, BY_WORK);
    const CodeMethod *method = owner->change;
    const char *amount = phrase_number(c->pool, round(bytes));
    candidate->what = method ? phrase(c->pool, "allocates %s more bytes an operation", amount)
                             : phrase(c->pool, "%s was not edited, but allocates %s more bytes an operation",
                                      say_method(c, owner), amount);
    candidate_add_evidence(c, candidate, "Allocation went %s.", say_sides(c, c->bytes, "B/op"));
    if (class)
        candidate_add_evidence(c, candidate, "The allocation profile gains most in %s.",
                               phrase_name(c->pool, class->name));
    else if (method && method->new_types->len)
        candidate_add_evidence(c, candidate, "It has a new allocation of %s.",
                               phrase_name(c->pool, method->new_types->pdata[0]));
    Growth gc = cost_table_growth(c->main, c->main->buckets[BUCKET_GC]);
    if (gc.grew)
        candidate_add_evidence(c, candidate, "Garbage collection went %s.", say_sides(c, gc, c->main->unit));
    if (method && method->head.allocations > method->base.allocations)
        candidate->place = &method->allocation;
}

bool rule_allocation(Comparison *c, const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Selection all = comparison_select(c, owner);
    Growth cost = selection_growth(all);
    double bytes = c->bytes.grew && !c->main->as_share ? bytes_of(c, owner, edit) : 0;
    if (!(bytes >= 0.3 * c->bytes.amount && bytes > 0) || (edit && edit->only_regroups) || cost.head == 0)
        return false;
    // Allocation also costs where it is not sampled: in collections, and in the cache misses of other code.
    double rest = comparison_rest(c);
    bool spread = c->tables[EVENT_ALLOC] && !c->incomparable && rest >= 0.5 * c->slowdown && bytes_matter(bytes, rest);
    bool local = edit && bytes_matter(bytes, cost.amount) &&
                 (cost_is_dominant(c, cost) || lies_in_new_calls(c, edit, edit->fresh.growth) ||
                  (edit->method->head.allocations > edit->method->base.allocations && cost_is_telling(c, cost)));
    if (!local && !(spread && (edit || c->causes->len == 0)))
        return false;
    candidate->cost = cost;
    if (!local)
        candidate->cost = (Growth){.amount = rest, .margin = NAN, .of_triage = NAN, .grew = true};
    candidate->hot = selection_top(all, BY_HOT);
    candidate->place = place_of_call(candidate->edit, selection_top(all, BY_VIA));
    describe_allocation(c, owner, bytes, candidate);
    selection_claim(all);
    return true;
}

bool rule_algorithmic(Comparison *c, const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Growth added =
        edit->fresh.growth.amount > edit->repeated.growth.amount ? edit->fresh.growth : edit->repeated.growth;
    bool gave_up_work = edit->dropped > 0 && (edit->replaced || edit->dropped > 0.5 * edit->total.base);
    // A callee that was cheap may have had no samples; then the bytecode must show a swap, not an added check.
    bool swapped = gave_up_work || (edit->replaced && edit->branches <= edit->loops);
    bool in_new_calls = swapped && lies_in_new_calls(c, edit, added);
    bool rewritten = cost_is_dominant(c, edit->total) && !edit->only_regroups &&
                     (edit->method->dependency || (!edit->only_adds && edit_lies_in(edit, edit->own.growth)) ||
                      (may_run_more(edit) && edit_lies_in(edit, edit->old.growth)) || (swapped && edit->loops > 0));
    if (!in_new_calls && !rewritten)
        return false;
    const Symbol *via = take(c, edit, comparison_select(c, owner), candidate);
    const char *old = edit->replaced ? phrase_method(c->pool, edit->replaced) : NULL;
    const char *new = via ? say_method(c, via) : edit->loops > 0 ? "a loop of its own" : "code of its own";
    if (old && swapped)
        candidate->what = phrase(c->pool, "replaced %s with %s, which costs more", old, new);
    else
        candidate->what =
            via ? phrase(c->pool, "now spends its time in %s", new) : "was rewritten, and its own code costs more";
    candidate->fix = phrase(c->pool, "Go back to %s, or keep it as the fast path for the common case.",
                            old && swapped ? old : "the earlier code");
    return true;
}

bool rule_guard_overhead(Comparison *c, G_GNUC_UNUSED const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Growth own = edit->own.growth;
    bool in_new_calls = lies_in_new_calls(c, edit, edit->fresh.growth);
    // Nothing tells the samples of a new branch from those of the old code around it, so they must stand out.
    bool stands_out = edit->loops > 0 ? cost_is_telling(c, own) && !c->incomparable && own.head > 1.15 * own.base
                                      : cost_is_dominant(c, own) && own.head > 1.5 * own.base;
    bool in_own_code = edit->only_adds && edit_lies_in(edit, own) && stands_out;
    if (!in_new_calls && !in_own_code)
        return false;
    const Symbol *via = take(c, edit, in_new_calls ? edit->fresh.cells : edit->own.cells, candidate);
    cap_to_part(edit, in_new_calls ? edit->fresh.growth : own, candidate);
    if (via)
        candidate->what = phrase(c->pool, "now calls %s, which base never ran here", say_method(c, via));
    else
        candidate->what = edit->loops > 0 ? "gained a loop" : "gained checks of its own";
    candidate->fix =
        phrase(c->pool,
               "Take %s out of the hot path: decide once, when the data is built or changed, or put a cheaper "
               "test before it.",
               via ? say_method(c, via) : "the new code");
    return true;
}

// The rules for an edit that makes the benchmark's own threads do more.
#include "analysis/cause/rules.h"

#include <math.h>

// Gives the lead all that the owner gained, with the hot method and the call of one part of it.
static const Symbol *take(Dossier *d, const Edit *edit, Selection part, Lead *lead) {
    const Symbol *via = selection_top(part, BY_VIA);
    lead->cost = edit->total;
    lead->hot = selection_top(part, BY_HOT);
    lead->place = place_of_call(edit->owner, via);
    if (via) {
        part.via = via;
        lead_add_evidence(lead, "Its calls to %s went %s.", say_method(d, via),
                          say_sides(d, selection_growth(part), d->main->unit));
    }
    selection_claim(dossier_select(d, edit->owner));
    return via;
}

// Growth below a new call site, which no noise can put there.
static bool lies_in_new_calls(const Dossier *d, const Edit *edit, Growth part) {
    Growth total = edit->total;
    // What else the method is charged with may be large and noisy, so it need only not have paid for the new part.
    bool adds_up = edit->dropped < 0.5 * part.amount ? total.amount > 0 : cost_is_dominant(d, total);
    return !edit->only_regroups && cost_is_telling(d, part) && adds_up;
}

// Whether the edit can have changed how often its old code runs, or on how much.
static bool may_run_more(const Edit *edit) {
    if (edit->method->constant || edit->loops > 0)
        return true;
    return !edit->only_adds && !edit->only_regroups &&
           (edit->method->head.loops > 0 || edit->branches < 0 || edit->replaced);
}

static void cap_to_part(const Edit *edit, Growth part, Lead *lead) {
    // A total that is not clear of the noise says less than the part does.
    if (!edit->total.moved && edit->dropped < 0.5 * part.amount)
        lead->cost = part;
}

static bool repeats_a_call(Dossier *d, const Edit *edit, Lead *lead) {
    Growth part = edit->repeated.growth;
    if (!lies_in_new_calls(d, edit, part) || part.amount < edit->fresh.growth.amount ||
        (edit->replaced && edit->dropped > 0.25 * edit->total.base))
        return false;
    const Symbol *work = selection_top(edit->repeated.cells, BY_WORK);
    const CodeCall *call = work ? call_to(edit->method, work->name) : NULL;
    take(d, edit, edit->repeated.cells, lead);
    cap_to_part(edit, part, lead);
    if (call && call->base > 0 && call->head > call->base)
        lead->what =
            phrase(d->pool, "now calls %s at %u places instead of %u", say_method(d, work), call->head, call->base);
    else
        lead->what = phrase(d->pool, "now also runs %s, which base already ran", say_method(d, work));
    lead->fix =
        phrase(d->pool, "Call %s once and keep the result, in a local variable or with the object that it is of.",
               say_method(d, work));
    return true;
}

static bool repeats_a_loop(Dossier *d, const Edit *edit, Lead *lead) {
    Growth old = edit->old.growth, own = edit->own.growth;
    bool in_callees = edit_lies_in(edit, old) && old.base > 0.02 * old.amount;
    // With other instructions the method's own time may be another algorithm's; with another constant it is not.
    bool in_itself = edit_lies_in(edit, own) && edit->method->constant && edit->method->head.loops > 0;
    if (edit->method->dependency || !cost_is_dominant(d, edit->total) || !may_run_more(edit) ||
        edit->fresh.growth.amount > 0.5 * edit->total.amount || !(in_callees || in_itself))
        return false;
    const Symbol *via = take(d, edit, in_callees ? edit->old.cells : edit->own.cells, lead);
    lead->what =
        via ? phrase(d->pool, "makes the unchanged %s do more", say_method(d, via)) : "runs its loop more often";
    lead->fix =
        "Check the bound, condition or argument that changed; if the extra rounds are needed, cache their result "
        "or move them out of the hot path.";
    return true;
}

bool rule_double_work(Dossier *d, G_GNUC_UNUSED const Symbol *owner, const Edit *edit, Lead *lead) {
    return repeats_a_call(d, edit, lead) || repeats_a_loop(d, edit, lead);
}

static bool is_largest(const Dossier *d, const Symbol *owner) {
    return selection_top(dossier_select(d, NULL), BY_OWNER) == owner;
}

// The bytes that this owner adds: from the allocation profile, else all of them if it is where the time went.
static double bytes_of(const Dossier *d, const Symbol *owner, const Edit *edit) {
    const Ledger *profile = d->ledgers[EVENT_ALLOC];
    Growth own = selection_growth((Selection){d->charges[EVENT_ALLOC], .owner = owner});
    if (profile && profile->as_share)
        return own.head * d->bytes.head - own.base * d->bytes.base;
    if (profile)
        return own.amount;
    bool may_allocate = edit && (edit->method->head.allocations > edit->method->base.allocations ||
                                 edit_lies_in(edit, edit->fresh.growth) || may_run_more(edit));
    return may_allocate && is_largest(d, owner) ? d->bytes.amount : 0;
}

static void describe_allocation(Dossier *d, const Symbol *owner, double bytes, Lead *lead) {
    Selection profiled = {d->charges[EVENT_ALLOC], .owner = owner};
    const Symbol *class = selection_top(profiled, BY_WORK);
    const CodeMethod *method = owner->change;
    const char *amount = phrase_number(d->pool, round(bytes));
    lead->what = method ? phrase(d->pool, "allocates %s more bytes an operation", amount)
                        : phrase(d->pool, "%s was not edited, but allocates %s more bytes an operation",
                                 say_method(d, owner), amount);
    lead_add_evidence(lead, "Allocation went %s.", say_sides(d, d->bytes, "B/op"));
    if (class)
        lead_add_evidence(lead, "The allocation profile gains most in %s.", phrase_name(d->pool, class->name));
    else if (method && method->new_types->len)
        lead_add_evidence(lead, "It has a new allocation of %s.", phrase_name(d->pool, method->new_types->pdata[0]));
    Growth gc = ledger_growth(d->main, d->main->buckets[BUCKET_GC]);
    if (gc.grew)
        lead_add_evidence(lead, "Garbage collection went %s.", say_sides(d, gc, d->main->unit));
    if (method && method->head.allocations > method->base.allocations)
        lead->place = &method->allocation;
}

bool rule_allocation(Dossier *d, const Symbol *owner, const Edit *edit, Lead *lead) {
    Selection all = dossier_select(d, owner);
    Growth cost = selection_growth(all);
    double bytes = d->bytes.grew && !d->main->as_share ? bytes_of(d, owner, edit) : 0;
    if (!(bytes >= 0.3 * d->bytes.amount && bytes > 0) || (edit && edit->only_regroups) || cost.head == 0)
        return false;
    // Allocation also costs where it is not sampled: in collections, and in the cache misses of other code.
    double rest = dossier_rest(d);
    bool spread = d->ledgers[EVENT_ALLOC] && !d->incomparable && rest >= 0.5 * d->slowdown && bytes_matter(bytes, rest);
    bool local = edit && bytes_matter(bytes, cost.amount) &&
                 (cost_is_dominant(d, cost) || lies_in_new_calls(d, edit, edit->fresh.growth) ||
                  (edit->method->head.allocations > edit->method->base.allocations && cost_is_telling(d, cost)));
    if (!local && !(spread && (edit || d->causes->len == 0)))
        return false;
    lead->cost = cost;
    if (!local)
        lead->cost = (Growth){.amount = rest, .margin = NAN, .of_triage = NAN, .grew = true};
    lead->hot = selection_top(all, BY_HOT);
    lead->place = place_of_call(lead->edit, selection_top(all, BY_VIA));
    describe_allocation(d, owner, bytes, lead);
    selection_claim(all);
    return true;
}

bool rule_algorithmic(Dossier *d, const Symbol *owner, const Edit *edit, Lead *lead) {
    Growth added =
        edit->fresh.growth.amount > edit->repeated.growth.amount ? edit->fresh.growth : edit->repeated.growth;
    bool gave_up_work = edit->dropped > 0 && (edit->replaced || edit->dropped > 0.5 * edit->total.base);
    // A callee that was cheap may have had no samples; then the bytecode must show a swap, not an added check.
    bool swapped = gave_up_work || (edit->replaced && edit->branches <= edit->loops);
    bool in_new_calls = swapped && lies_in_new_calls(d, edit, added);
    bool rewritten = cost_is_dominant(d, edit->total) && !edit->only_regroups &&
                     (edit->method->dependency || (!edit->only_adds && edit_lies_in(edit, edit->own.growth)) ||
                      (may_run_more(edit) && edit_lies_in(edit, edit->old.growth)) || (swapped && edit->loops > 0));
    if (!in_new_calls && !rewritten)
        return false;
    const Symbol *via = take(d, edit, dossier_select(d, owner), lead);
    const char *old = edit->replaced ? phrase_method(d->pool, edit->replaced) : NULL;
    const char *new = via ? say_method(d, via) : edit->loops > 0 ? "a loop of its own" : "code of its own";
    if (old && swapped)
        lead->what = phrase(d->pool, "replaced %s with %s, which costs more", old, new);
    else
        lead->what =
            via ? phrase(d->pool, "now spends its time in %s", new) : "was rewritten, and its own code costs more";
    lead->fix = phrase(d->pool, "Go back to %s, or keep it as the fast path for the common case.",
                       old && swapped ? old : "the earlier code");
    return true;
}

bool rule_guard_overhead(Dossier *d, G_GNUC_UNUSED const Symbol *owner, const Edit *edit, Lead *lead) {
    Growth own = edit->own.growth;
    bool in_new_calls = lies_in_new_calls(d, edit, edit->fresh.growth);
    // Nothing tells the samples of a new branch from those of the old code around it, so they must stand out.
    bool stands_out = edit->loops > 0 ? cost_is_telling(d, own) && !d->incomparable && own.head > 1.15 * own.base
                                      : cost_is_dominant(d, own) && own.head > 1.5 * own.base;
    bool in_own_code = edit->only_adds && edit_lies_in(edit, own) && stands_out;
    if (!in_new_calls && !in_own_code)
        return false;
    const Symbol *via = take(d, edit, in_new_calls ? edit->fresh.cells : edit->own.cells, lead);
    cap_to_part(edit, in_new_calls ? edit->fresh.growth : own, lead);
    if (via)
        lead->what = phrase(d->pool, "now calls %s, which base never ran here", say_method(d, via));
    else
        lead->what = edit->loops > 0 ? "gained a loop" : "gained checks of its own";
    lead->fix = phrase(d->pool,
                       "Take %s out of the hot path: decide once, when the data is built or changed, or put a cheaper "
                       "test before it.",
                       via ? say_method(d, via) : "the new code");
    return true;
}

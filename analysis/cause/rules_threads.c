// The rules for time that is spent waiting: for a lock, for other threads, or for anything else.
#include "analysis/cause/rules.h"

#include <math.h>

// The wall-clock profile's cells, if its costs compare with the main ledger's.
static Selection by_the_clock(const Inquiry *q, const Symbol *owner) {
    const Ledger *wall = q->ledgers[EVENT_WALL];
    return (Selection){wall && wall->as_share == q->main->as_share ? q->charges[EVENT_WALL] : NULL, .owner = owner};
}

// A wall-clock profile is of other forks, so it is believed only as far as the slowdown is still open.
static Growth within_rest(const Inquiry *q, Growth cost) {
    double rest = inquiry_rest(q);
    if (cost.amount > rest) {
        cost.of_triage *= rest / cost.amount;
        cost.amount = rest;
        cost.margin = NAN;
    }
    return cost;
}

static bool takes_new_lock(const Inquiry *q, const CodeMethod *method) {
    if (method->head.monitors > method->base.monitors)
        return true;
    for (guint i = 0; i < method->calls->len; i++) {
        const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
        const CodeMethod *callee = changed_method(q->code, call->name);
        if (call->head > call->base && (g_str_has_prefix(call->name, "java.util.concurrent.locks.") ||
                                        (callee && callee->head.monitors > callee->base.monitors)))
            return true;
    }
    return false;
}

// A thread that waits to enter a synchronized method may be shown in its caller.
static const Symbol *newly_synchronized_callee(const Inquiry *q, const Symbol *owner) {
    const GPtrArray *accounts = q->charges[q->main->event]->accounts;
    for (guint i = 0; i < accounts->len; i++) {
        const Symbol *other = ((const Account *)accounts->pdata[i])->owner;
        if (other->change && takes_new_lock(q, other->change) && (!owner->change || call_to(owner->change, other->name)))
            return other;
    }
    return NULL;
}

// The edit that put the lock there, or that holds it for longer; NULL if the owner's edit does neither.
static const Symbol *locker(const Inquiry *q, const Edit *edit, const Symbol *owner, const Symbol *via) {
    if (edit && (takes_new_lock(q, edit->method) || place_of_call(owner, via) || edit->method->dependency))
        return owner;
    const Symbol *callee = newly_synchronized_callee(q, owner);
    if (callee)
        return callee;
    return edit && edit->method->head.monitors > 0 && (edit->fresh.growth.grew || !edit->only_adds) ? owner : NULL;
}

static void add_lock_profile(const Inquiry *q, const Symbol *owner, Lead *lead) {
    Selection waits = {q->charges[EVENT_LOCK], .owner = owner};
    const Symbol *class = selection_top(waits, BY_WORK);
    if (class)
        lead_add_evidence(lead, "The lock profile shows %s waiting for a %s.", say_method(q, selection_top(waits, BY_HOT)),
                          phrase_name(q->pool, class->name));
}

bool rule_lock_contention(Inquiry *q, const Symbol *owner, const Edit *edit, Lead *lead) {
    Selection cpu = inquiry_select(q, owner), wall = by_the_clock(q, owner);
    // With one thread, taking a free lock is only more work.
    const JmhResult *result = side_result(q->head);
    cpu.with = wall.with = result && result->threads == 1 && !q->waits_for_others ? TRAIT_CONTENDED : TRAIT_LOCK;
    Selection parked = by_the_clock(q, owner);
    parked.with = TRAIT_WAIT;
    if (selection_growth(parked).grew)
        wall.with = TRAIT_LOCK;
    Growth spinning = selection_growth(cpu), waiting = selection_growth(wall);
    bool by_wall = waiting.grew && !(spinning.grew && spinning.amount > waiting.amount);
    Growth locking = by_wall ? waiting : spinning;
    if (!locking.grew || inquiry_most_part(q, locking) < 0.25 || !cost_is_telling(q, locking))
        return false;

    const Symbol *via = selection_top(by_wall ? wall : cpu, BY_VIA);
    lead->edit = locker(q, edit, owner, via);
    lead->hot = selection_top(by_wall ? wall : cpu, BY_HOT);
    lead->what = lead->edit ? "now makes threads contend for a lock"
                            : phrase(q->pool, "Threads contend more for a lock in %s", say_method(q, lead->hot));
    const CodeMethod *method = lead->edit ? lead->edit->change : NULL;
    lead->place = method && method->head.monitors > method->base.monitors ? &method->monitor : place_of_call(lead->edit, via);
    lead_add_evidence(lead, "Locking went %s in the %s profile.", say_sides(q, locking, q->main->unit),
                      by_wall ? "wall-clock" : "CPU");
    add_lock_profile(q, owner, lead);
    // A lock also slows the code inside it, whose data now moves between cores.
    if (lead->edit == owner)
        cpu.with = wall.with = 0;
    Growth whole = selection_growth(by_wall ? wall : cpu);
    lead->cost = within_rest(q, whole.amount > locking.amount ? whole : locking);
    selection_claim(cpu);
    selection_claim(wall);
    return true;
}

static bool others_grew(const Inquiry *q) {
    Growth others = ledger_growth(q->main, q->main->buckets[BUCKET_OTHER_THREADS]);
    return q->waits_for_others && others.grew && others.amount > 0.5 * q->slowdown;
}

bool rule_other_threads(Inquiry *q, const Symbol *owner, const Edit *edit, Lead *lead) {
    Selection all = inquiry_select(q, owner), elsewhere = all;
    elsewhere.with = TRAIT_ELSEWHERE;
    Growth cost = selection_growth(all), there = selection_growth(elsewhere);
    if (!others_grew(q) || there.amount < 0.5 * cost.amount)
        return false;
    bool in_new_calls = edit && !edit->only_regroups &&
                        (cost_is_telling(q, edit->fresh.growth) || cost_is_telling(q, edit->repeated.growth));
    if (in_new_calls ? !cost_is_telling(q, cost) : !cost_is_dominant(q, cost))
        return false;
    bool cold = edit && !in_new_calls && (edit->only_regroups || (edit->only_adds && edit->loops == 0));
    if (cold)
        lead->edit = NULL;
    lead->hot = selection_top(all, BY_HOT);
    lead->place = place_of_call(lead->edit, selection_top(all, BY_VIA));
    lead->cost = cost;
    if (!lead->edit)
        lead->what = phrase(q->pool, "Threads that the benchmark waits for do more in %s", say_method(q, lead->hot));
    else if (lead->hot && lead->hot != owner)
        lead->what = phrase(q->pool, "does more, in %s, on a thread that the benchmark waits for", say_method(q, lead->hot));
    else
        lead->what = "does more on a thread that the benchmark waits for";
    lead_add_evidence(lead, "Its work on other threads went %s.", say_sides(q, there, q->main->unit));
    selection_claim(all);
    return true;
}

bool rule_blocking(Inquiry *q, const Symbol *owner, const Edit *edit, Lead *lead) {
    Selection waits = by_the_clock(q, owner);
    waits.with = TRAIT_WAIT;
    Growth waiting = selection_growth(waits), on_cpu = inquiry_on_cpu(q), cost = within_rest(q, waiting);
    // A short wait takes less of the time off the CPU than 0.15, but then it is all of a small slowdown.
    bool left_the_cpu = !(on_cpu.amount > -0.15) || -on_cpu.amount * q->time.head > 0.5 * q->slowdown;
    bool waits_itself = left_the_cpu || q->waits_for_others;
    if (!waits_itself || !cost_is_telling(q, waiting) || cost.amount < 0.25 * q->slowdown)
        return false;
    const Symbol *via = selection_top(waits, BY_VIA);
    bool new_call = edit && (place_of_call(owner, via) || (via && via->change));
    if (edit && !new_call && (edit->only_adds || edit->only_regroups))
        lead->edit = NULL;
    // An old wait that got longer is the effect of a cause that is named already, or that is on another thread.
    if (!lead->edit && (q->causes->len > 0 || (q->waits_for_others && selection_growth(inquiry_select(q, NULL)).grew)))
        return false;
    lead->hot = selection_top(waits, BY_HOT);
    lead->place = place_of_call(lead->edit, via);
    lead->cost = cost;
    if (others_grew(q) && lead->edit) {
        lead->category = "other_threads";
        lead->what = "now hands its work to another thread, and waits for it";
        lead->fix = "Do the work on the calling thread, or hand it over in larger batches.";
    } else if (lead->edit) {
        lead->what = phrase(q->pool, "%s in %s", waiting.base > 0 ? "waits longer" : "now waits", say_method(q, via ? via : owner));
    } else {
        lead->what = phrase(q->pool, "The benchmark waits longer in %s", say_method(q, lead->hot));
    }
    if (isfinite(on_cpu.amount))
        lead_add_evidence(lead, "The share of time on a CPU went %s.", say_sides(q, on_cpu, "share"));
    lead_add_evidence(lead, "Waiting went %s in the wall-clock profile.", say_sides(q, waiting, q->main->unit));
    selection_claim(waits);
    return true;
}

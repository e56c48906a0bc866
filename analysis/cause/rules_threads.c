// The rules for time that is spent waiting: for a lock, for other threads, or for anything else.
#include "analysis/cause/rules.h"
#include "analysis/cause/sightings.h"

#include <math.h>

// The wall-clock profile's cells, if its costs compare with the main ledger's.
static Selection by_the_clock(const Dossier *d, const Symbol *owner) {
    const Ledger *wall = d->ledgers[EVENT_WALL];
    return (Selection){wall && wall->as_share == d->main->as_share ? d->charges[EVENT_WALL] : NULL, .owner = owner};
}

// A wall-clock profile is of other forks, so it is believed only as far as the slowdown is still open.
static Growth within_rest(const Dossier *d, Growth cost) {
    double rest = dossier_rest(d);
    if (cost.amount > rest) {
        cost.of_triage *= rest / cost.amount;
        cost.amount = rest;
        cost.margin = NAN;
    }
    return cost;
}

static bool takes_new_lock(const Dossier *d, const CodeMethod *method) {
    if (method->head.monitors > method->base.monitors)
        return true;
    for (guint i = 0; i < method->calls->len; i++) {
        const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
        const CodeMethod *callee = changed_method(d->code, call->name);
        if (call->head > call->base && (g_str_has_prefix(call->name, "java.util.concurrent.locks.") ||
                                        (callee && callee->head.monitors > callee->base.monitors)))
            return true;
    }
    return false;
}

static bool calls(const Dossier *d, const Symbol *caller, const Symbol *callee) {
    if (caller->change)
        return call_to(caller->change, callee->name) != NULL;
    g_auto(Sightings) seen = sightings_of(d->main, callee);
    return g_hash_table_contains(seen.callers, caller);
}

// A thread that waits to enter a synchronized method may be shown in its caller.
static const Symbol *newly_synchronized_callee(const Dossier *d, const Symbol *owner) {
    const GPtrArray *accounts = d->charges[d->main->event]->accounts;
    for (guint i = 0; i < accounts->len; i++) {
        const Symbol *other = ((const Account *)accounts->pdata[i])->owner;
        if (other->change && takes_new_lock(d, other->change) && calls(d, owner, other))
            return other;
    }
    return NULL;
}

// The edit that put the lock there, or that holds it for longer; NULL if the owner's edit does neither.
static const Symbol *locker(const Dossier *d, const Edit *edit, const Symbol *owner, const Symbol *via) {
    if (edit && (takes_new_lock(d, edit->method) || place_of_call(owner, via) || edit->method->dependency))
        return owner;
    const Symbol *callee = newly_synchronized_callee(d, owner);
    if (callee)
        return callee;
    return edit && edit->method->head.monitors > 0 && (edit->fresh.growth.grew || !edit->only_adds) ? owner : NULL;
}

static void add_lock_profile(const Dossier *d, const Symbol *owner, Lead *lead) {
    Selection waits = {d->charges[EVENT_LOCK], .owner = owner};
    const Symbol *class = selection_top(waits, BY_WORK);
    if (class)
        lead_add_evidence(lead, "The lock profile shows %s waiting for a %s.",
                          say_method(d, selection_top(waits, BY_HOT)), phrase_name(d->pool, class->name));
}

bool rule_lock_contention(Dossier *d, const Symbol *owner, const Edit *edit, Lead *lead) {
    Selection cpu = dossier_select(d, owner), wall = by_the_clock(d, owner);
    // With one thread, taking a free lock is only more work.
    const JmhResult *result = side_result(d->head);
    cpu.with = wall.with = result && result->threads == 1 && !d->waits_for_others ? TRAIT_CONTENDED : TRAIT_LOCK;
    Selection parked = by_the_clock(d, owner);
    parked.with = TRAIT_WAIT;
    if (selection_growth(parked).grew)
        wall.with = TRAIT_LOCK;
    Growth spinning = selection_growth(cpu), waiting = selection_growth(wall);
    bool by_wall = waiting.grew && !(spinning.grew && spinning.amount > waiting.amount);
    Growth locking = by_wall ? waiting : spinning;
    if (!locking.grew || dossier_most_part(d, locking) < 0.25 || !cost_is_telling(d, locking))
        return false;

    const Symbol *via = selection_top(by_wall ? wall : cpu, BY_VIA);
    lead->edit = locker(d, edit, owner, via);
    lead->hot = selection_top(by_wall ? wall : cpu, BY_HOT);
    lead->what = lead->edit ? "now makes threads contend for a lock"
                            : phrase(d->pool, "Threads contend more for a lock in %s", say_method(d, lead->hot));
    const CodeMethod *method = lead->edit ? lead->edit->change : NULL;
    lead->place =
        method && method->head.monitors > method->base.monitors ? &method->monitor : place_of_call(lead->edit, via);
    lead_add_evidence(lead, "Locking went %s in the %s profile.", say_sides(d, locking, d->main->unit),
                      by_wall ? "wall-clock" : "CPU");
    add_lock_profile(d, owner, lead);
    // A lock also slows the code inside it, whose data now moves between cores.
    if (lead->edit == owner)
        cpu.with = wall.with = 0;
    Growth whole = selection_growth(by_wall ? wall : cpu);
    lead->cost = within_rest(d, whole.amount > locking.amount ? whole : locking);
    selection_claim(cpu);
    selection_claim(wall);
    return true;
}

static bool others_grew(const Dossier *d) {
    Growth others = ledger_growth(d->main, d->main->buckets[BUCKET_OTHER_THREADS]);
    return d->waits_for_others && others.grew && others.amount > 0.5 * d->slowdown;
}

bool rule_other_threads(Dossier *d, const Symbol *owner, const Edit *edit, Lead *lead) {
    Selection all = dossier_select(d, owner), elsewhere = all;
    elsewhere.with = TRAIT_ELSEWHERE;
    Growth cost = selection_growth(all), there = selection_growth(elsewhere);
    if (!others_grew(d) || there.amount < 0.5 * cost.amount)
        return false;
    bool in_new_calls = edit && !edit->only_regroups &&
                        (cost_is_telling(d, edit->fresh.growth) || cost_is_telling(d, edit->repeated.growth));
    if (in_new_calls ? !cost_is_telling(d, cost) : !cost_is_dominant(d, cost))
        return false;
    bool cold = edit && !in_new_calls && (edit->only_regroups || (edit->only_adds && edit->loops == 0));
    if (cold)
        lead->edit = NULL;
    lead->hot = selection_top(all, BY_HOT);
    lead->place = place_of_call(lead->edit, selection_top(all, BY_VIA));
    lead->cost = cost;
    if (!lead->edit)
        lead->what = phrase(d->pool, "Threads that the benchmark waits for do more in %s", say_method(d, lead->hot));
    else if (lead->hot && lead->hot != owner)
        lead->what =
            phrase(d->pool, "does more, in %s, on a thread that the benchmark waits for", say_method(d, lead->hot));
    else
        lead->what = "does more on a thread that the benchmark waits for";
    lead_add_evidence(lead, "Its work on other threads went %s.", say_sides(d, there, d->main->unit));
    selection_claim(all);
    return true;
}

bool rule_blocking(Dossier *d, const Symbol *owner, const Edit *edit, Lead *lead) {
    Selection waits = by_the_clock(d, owner);
    waits.with = TRAIT_WAIT;
    Growth waiting = selection_growth(waits), on_cpu = dossier_on_cpu(d), cost = within_rest(d, waiting);
    // A short wait takes little of the time off the CPU, but then it is all of a small slowdown.
    bool left_the_cpu = !(on_cpu.amount > LEFT_THE_CPU) || -on_cpu.amount * d->time.head > 0.5 * d->slowdown;
    bool waits_itself = left_the_cpu || d->waits_for_others;
    if (!waits_itself || !cost_is_telling(d, waiting) || cost.amount < 0.25 * d->slowdown)
        return false;
    const Symbol *via = selection_top(waits, BY_VIA);
    bool new_call = edit && (place_of_call(owner, via) || (via && via->change));
    if (edit && !new_call && (edit->only_adds || edit->only_regroups))
        lead->edit = NULL;
    // An old wait that got longer is the effect of a cause that is named already, or that is on another thread.
    if (!lead->edit && (d->causes->len > 0 || (d->waits_for_others && selection_growth(dossier_select(d, NULL)).grew)))
        return false;
    lead->hot = selection_top(waits, BY_HOT);
    lead->place = place_of_call(lead->edit, via);
    lead->cost = cost;
    if (others_grew(d) && lead->edit) {
        lead->category = "other_threads";
        lead->what = "now hands its work to another thread, and waits for it";
        lead->fix = "Do the work on the calling thread, or hand it over in larger batches.";
    } else if (lead->edit) {
        lead->what = phrase(d->pool, "%s in %s", waiting.base > 0 ? "waits longer" : "now waits",
                            say_method(d, via ? via : owner));
    } else {
        lead->what = phrase(d->pool, "The benchmark waits longer in %s", say_method(d, lead->hot));
    }
    if (isfinite(on_cpu.amount))
        lead_add_evidence(lead, "The share of time on a CPU went %s.", say_sides(d, on_cpu, "share"));
    lead_add_evidence(lead, "Waiting went %s in the wall-clock profile.", say_sides(d, waiting, d->main->unit));
    selection_claim(waits);
    return true;
}

// The rules for time that is spent waiting: for a lock, for other threads, or for anything else.
#include "analysis/cause/call_sites.h"
#include "analysis/cause/rules.h"

#include <math.h>

// The wall-clock profile's cells, if its costs compare with the main cost table's.
static Selection by_the_clock(const Comparison *c, const Symbol *owner) {
    bool counts = c->waits == WAITS_ALL || (c->waits == WAITS_IN_EDITS && owner->change);
    const CostTable *wall = counts ? c->tables[EVENT_WALL] : NULL;
    return (Selection){wall && wall->as_share == c->main->as_share ? c->attribution[EVENT_WALL] : NULL, .owner = owner};
}

// A wall-clock profile is of other forks, so it is believed only as far as the slowdown is still open.
static Growth within_rest(const Comparison *c, Growth cost) {
    double rest = comparison_rest(c);
    if (cost.amount > rest) {
        cost.of_triage *= rest / cost.amount;
        cost.amount = rest;
        cost.margin = NAN;
    }
    return cost;
}

static bool takes_new_lock(const Comparison *c, const CodeMethod *method) {
    if (method->head.monitors > method->base.monitors)
        return true;
    bool keeps_its_own = method->head.monitors == method->base.monitors; // or the block moved into the callee
    for (guint i = 0; i < method->calls->len; i++) {
        const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
        const CodeMethod *callee = changed_method(c->code, call->name);
        if (call->head > call->base && (g_str_has_prefix(call->name, "java.util.concurrent.locks.") ||
                                        (callee && callee->head.monitors > callee->base.monitors && keeps_its_own)))
            return true;
    }
    return false;
}

static bool calls(const Comparison *c, const Symbol *caller, const Symbol *callee) {
    if (caller->change)
        return call_to(caller->change, callee->name) != NULL;
    g_auto(CallSites) seen = call_sites_of(c->main, callee);
    return g_hash_table_contains(seen.callers, caller);
}

// A thread that waits to enter a synchronized method may be shown in its caller.
static const Symbol *newly_synchronized_callee(const Comparison *c, const Symbol *owner) {
    const GPtrArray *owner_costs = c->attribution[c->main->event]->owner_costs;
    for (guint i = 0; i < owner_costs->len; i++) {
        const Symbol *other = ((const OwnerCost *)owner_costs->pdata[i])->owner;
        if (other->change && takes_new_lock(c, other->change) && calls(c, owner, other))
            return other;
    }
    return NULL;
}

// The edit that put the lock there, or that holds it for longer; NULL if the owner's edit does neither.
static const Symbol *locker(const Comparison *c, const Edit *edit, const Symbol *owner, TopCall top) {
    if (edit && (takes_new_lock(c, edit->method) || top.is_new || edit->method->dependency))
        return owner;
    const Symbol *callee = newly_synchronized_callee(c, owner);
    if (callee)
        return callee;
    return edit && edit->method->head.monitors > 0 && !edit->only_regroups &&
                   (edit->fresh.growth.grew || !edit->only_adds)
               ? owner
               : NULL;
}

static void add_lock_profile(const Comparison *c, const Symbol *owner, Candidate *candidate) {
    Selection waits = {c->attribution[EVENT_LOCK], .owner = owner};
    const Symbol *class = selection_top(waits, BY_WORK);
    if (class)
        candidate_add_evidence(c, candidate, "The lock profile shows %s waiting for a %s.",
                               say_method(c, selection_top(waits, BY_HOT)), phrase_name(c->pool, class->name));
}

bool rule_lock_contention(Comparison *c, const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Selection cpu = comparison_select(c, owner), wall = by_the_clock(c, owner);
    // With one thread, taking a free lock is only more work.
    const JmhResult *result = side_result(c->head);
    cpu.with = wall.with = result && result->threads == 1 && !c->waits_for_others ? TRAIT_CONTENDED : TRAIT_LOCK;
    Selection parked = by_the_clock(c, owner);
    parked.with = TRAIT_WAIT;
    if (selection_growth(parked).grew)
        wall.with = TRAIT_LOCK;
    Growth spinning = selection_growth(cpu), waiting = selection_growth(wall);
    bool by_wall = waiting.grew && !(spinning.grew && spinning.amount > waiting.amount);
    Growth locking = by_wall ? waiting : spinning;
    if (!locking.grew || comparison_most_part(c, locking) < 0.25 || !cost_is_telling(c, locking))
        return false;

    TopCall top = edit ? edit_top_call(edit, by_wall ? wall : cpu) : (TopCall){0};
    candidate->table = by_wall ? c->tables[EVENT_WALL] : c->main;
    candidate->edit = locker(c, edit, owner, top);
    candidate->hot = selection_top(by_wall ? wall : cpu, BY_HOT);
    candidate->what = candidate->edit
                          ? "now makes threads contend for a lock"
                          : phrase(c->pool, "Threads contend more for a lock in %s", say_method(c, candidate->hot));
    const CodeMethod *method = candidate->edit ? candidate->edit->change : NULL;
    candidate->place = method && method->head.monitors > method->base.monitors
                           ? &method->monitor
                           : place_of_call(candidate->edit == owner ? top.caller : NULL, top.callee);
    if (method && takes_new_lock(c, method))
        candidate->fix = phrase(c->pool, "Take the lock that %s gained off this path, or hold it for less.",
                                say_method(c, candidate->edit));
    candidate_add_evidence(c, candidate, "Locking went %s in the %s profile.", say_sides(c, locking, c->main->unit),
                           by_wall ? "wall-clock" : "CPU");
    add_lock_profile(c, owner, candidate);
    // A lock also slows the code inside it, whose data now moves between cores.
    if (candidate->edit == owner)
        cpu.with = wall.with = 0;
    Growth whole = selection_growth(by_wall ? wall : cpu);
    candidate->cost = within_rest(c, whole.amount > locking.amount ? whole : locking);
    selection_claim(cpu);
    selection_claim(wall);
    return true;
}

static bool others_grew(const Comparison *c) {
    Growth others = cost_table_growth(c->main, c->main->buckets[BUCKET_OTHER_THREADS]);
    return c->waits_for_others && others.grew && others.amount > 0.5 * c->slowdown;
}

bool rule_other_threads(Comparison *c, const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Selection all = comparison_select(c, owner), elsewhere = all;
    elsewhere.with = TRAIT_ELSEWHERE;
    Growth cost = selection_growth(all), there = selection_growth(elsewhere);
    if (!others_grew(c) || there.amount < 0.5 * cost.amount)
        return false;
    bool in_new_calls = edit && !edit->only_regroups &&
                        (cost_is_telling(c, edit->fresh.growth) || cost_is_telling(c, edit->repeated.growth));
    if (in_new_calls ? !cost_is_telling(c, cost) : !cost_is_dominant(c, cost))
        return false;
    bool cold = edit && !in_new_calls && (edit->only_regroups || (edit->only_adds && edit->loops == 0));
    if (cold)
        candidate->edit = NULL;
    candidate->hot = selection_top(all, BY_HOT);
    candidate->place = place_of_call(candidate->edit, selection_top(all, BY_VIA));
    candidate->cost = cost;
    if (!candidate->edit)
        candidate->what =
            phrase(c->pool, "Threads that the benchmark waits for do more in %s", say_method(c, candidate->hot));
    else if (candidate->hot && candidate->hot != owner)
        candidate->what = phrase(c->pool, "does more, in %s, on a thread that the benchmark waits for",
                                 say_method(c, candidate->hot));
    else
        candidate->what = "does more on a thread that the benchmark waits for";
    candidate_add_evidence(c, candidate, "Its work on other threads went %s.", say_sides(c, there, c->main->unit));
    selection_claim(all);
    return true;
}

bool rule_blocking(Comparison *c, const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Selection waits = by_the_clock(c, owner);
    waits.with = TRAIT_WAIT;
    Growth waiting = selection_growth(waits), on_cpu = comparison_on_cpu(c), cost = within_rest(c, waiting);
    // A short wait takes little of the time off the CPU, but then it is all of a small slowdown.
    bool left_the_cpu = !(on_cpu.amount > LEFT_THE_CPU) || -on_cpu.amount * c->time.head > 0.5 * c->slowdown;
    bool waits_itself = left_the_cpu || c->waits_for_others;
    if (!waits_itself || !cost_is_telling(c, waiting) || cost.amount < 0.25 * c->slowdown)
        return false;
    TopCall top = edit ? edit_top_call(edit, waits) : (TopCall){0};
    if (edit && !top.is_new && (edit->only_adds || edit->only_regroups))
        candidate->edit = NULL;
    // An old wait that got longer is the effect of a cause that is named already, or that is on another thread.
    if (!candidate->edit &&
        (c->causes->len > 0 || (c->waits_for_others && selection_growth(comparison_select(c, NULL)).grew)))
        return false;
    candidate->hot = selection_top(waits, BY_HOT);
    candidate->place = place_of_call(top.caller, top.callee);
    candidate->cost = cost;
    candidate->table = c->tables[EVENT_WALL];
    if (others_grew(c) && candidate->edit && top.is_new) {
        candidate->category = CATEGORY_OTHER_THREADS;
        candidate->what = "now hands its work to another thread, and waits for it";
        candidate->fix = "Do the work on the calling thread, or hand it over in larger batches.";
    } else if (candidate->edit) {
        candidate->what = phrase(c->pool, "%s in %s", waiting.base > 0 ? "waits longer" : "now waits",
                                 say_method(c, top.callee ? top.callee : owner));
        if (top.is_new)
            candidate->fix =
                phrase(c->pool, "Call %s less often, or off the measured path.", say_method(c, top.callee));
    } else {
        candidate->what = phrase(c->pool, "%s longer in %s",
                                 benchmark_is_scenario(c->head->benchmark) ? "Requests wait" : "The benchmark waits",
                                 say_method(c, candidate->hot));
    }
    if (isfinite(on_cpu.amount))
        candidate_add_evidence(c, candidate, "The share of time on a CPU went %s.", say_sides(c, on_cpu, "share"));
    candidate_add_evidence(c, candidate, "Waiting went %s in the wall-clock profile.",
                           say_sides(c, waiting, c->main->unit));
    selection_claim(waits);
    return true;
}

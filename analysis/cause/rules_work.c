// The rules for an edit that makes the benchmark's own threads do more.
#include "analysis/bytecode/lines.h"
#include "analysis/cause/advice.h"
#include "analysis/cause/rules.h"

#include <math.h>

// Where some of an edit's cells grew the most, in words.
typedef struct {
    TopCall call;
    const char *callee; // NULL for the method's own code
    const char *path;   // the callee, with the hot path below it if there is one
    bool is_linked;
} Seen;

static void note_lines(Comparison *c, TopCall call, Candidate *candidate) {
    HotLines lines = hot_lines_of(c, call.caller, call.callee);
    if (lines.share < 0.2)
        return;
    candidate->sampled_line = call.caller->change->constant ? (CodePlace){0} : lines.line;
    candidate_add_evidence(c, candidate, "On head, %s of %s are at %s, which was edited.",
                           phrase_percent(c->pool, lines.share),
                           call.callee ? "the samples in those calls" : "its own samples",
                           phrase_place(c->pool, lines.line.file, lines.line.line));
}

// Gives the candidate the hot method, the line and the evidence of those cells, and any advice that they suggest.
static Seen describe(Comparison *c, const Edit *edit, Selection cells, Candidate *candidate) {
    Seen seen = {.call = edit_top_call(edit, cells)};
    candidate->hot = selection_top(cells, BY_HOT);
    candidate->place = place_of_call(seen.call.caller, seen.call.callee);
    if (seen.call.callee) {
        HotPath path = hot_path_below(c->main, edit->owner, seen.call.callee);
        const char *below = say_path(c, &path);
        seen.callee = say_callee(c, &path);
        seen.path = below ? below : seen.callee;
        seen.is_linked = hot_path_is_linked(&path);
        candidate_add_evidence(c, candidate, "Its %s %s went %s.", seen.is_linked ? "time in" : "calls to", seen.callee,
                               say_sides(c, path.cost, c->main->unit));
        if (below)
            candidate_add_evidence(c, candidate, "The hot path is %s.", below);
        if (seen.is_linked && seen.call.is_new)
            candidate->place = &edit->method->allocation;
        candidate->fix = seen.call.is_new ? advice_on_path(&path) : NULL;
    }
    note_lines(c, seen.call, candidate);
    return seen;
}

// Gives the candidate all that the owner gained, and describes one part of it.
static Seen take(Comparison *c, const Edit *edit, Selection part, Candidate *candidate) {
    Seen seen = describe(c, edit, part, candidate);
    candidate->cost = edit->total;
    selection_claim(comparison_select(c, edit->owner));
    return seen;
}

// What the bytecode and the stacks show of the callee, and no more.
static const char *say_call(Comparison *c, const Edit *edit, Seen seen) {
    const Symbol *callee = seen.call.callee;
    const SiteCount *sites = edit_sites(edit, callee);
    const CodeCall *call = call_to(seen.call.caller->change, callee->name);
    if (sites && sites->base > 0 && sites->head > sites->base)
        return phrase(c->pool, "now calls %s at %u places instead of %u", seen.callee, sites->head, sites->base);
    if (seen.call.is_new && call && call->base == 0 && !(sites && sites->base > 0))
        return phrase(c->pool, "now calls %s", seen.path);
    if (seen.call.is_new && !call && callee->introducer == edit->owner)
        return phrase(c->pool, "brings in %s", seen.path);
    return phrase(c->pool, "spends more time in %s", seen.path);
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
           (edit->method->head.loops > 0 || edit->branches < 0 || edit->drops_call);
}

// A total that is not clear of the noise says less than the part does, unless it is too small to hold the part.
static void prefer_part(const Edit *edit, Growth part, Candidate *candidate) {
    if (edit->total.moved || edit->dropped >= 0.5 * part.amount ||
        edit->total.amount + edit->total.margin < part.amount - edit->dropped)
        return;
    candidate->cost = part;
    candidate->cost.of_triage *= 1 - edit->dropped / part.amount;
    candidate->cost.base += edit->dropped;
    candidate->cost.amount -= edit->dropped;
}

static bool repeats_a_call(Comparison *c, const Edit *edit, Candidate *candidate) {
    Growth part = edit->repeated.growth;
    if (!lies_in_new_calls(c, edit, part) || part.amount < edit->fresh.growth.amount ||
        (edit->drops_call && edit->dropped > 0.25 * edit->total.base))
        return false;
    const Symbol *work = selection_top(edit->repeated.cells, BY_WORK);
    const SiteCount *sites = work ? edit_sites(edit, work) : NULL;
    Seen seen = take(c, edit, edit->repeated.cells, candidate);
    prefer_part(edit, part, candidate);
    if (work && sites && sites->base > 0 && sites->head > sites->base)
        candidate->what =
            phrase(c->pool, "now calls %s at %u places instead of %u", say_method(c, work), sites->head, sites->base);
    else if (work && sites && sites->base == 0)
        candidate->what = phrase(c->pool, "now also runs %s, which base already ran", say_method(c, work));
    else
        candidate->what = seen.callee ? say_call(c, edit, seen) : "costs more";
    if (work && !candidate->fix)
        candidate->fix =
            phrase(c->pool, "If the calls of %s give the same result, make one and keep that.", say_method(c, work));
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
    Seen seen = take(c, edit, in_callees ? edit->old.cells : edit->own.cells, candidate);
    const char *constant = edit->method->constant ? phrase_method(c->pool, edit->method->constant) : NULL;
    const char *what = seen.callee ? phrase(c->pool, "spends more time in the unchanged %s", seen.path)
                                   : "spends more time in its own code";
    candidate->what = constant          ? phrase(c->pool, "%s, with the new value of %s", what, constant)
                      : edit->loops > 0 ? phrase(c->pool, "gained a loop, and %s", what)
                                        : what;
    candidate->fix = constant ? phrase(c->pool, "Check whether %s needs its new value.", constant) : NULL;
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
    // What it allocates beyond the benchmark's growth, other code has stopped allocating.
    const char *amount = phrase_amount(c->pool, round(fmin(bytes, c->bytes.amount)), "B/op");
    candidate->what = phrase(c->pool, "allocates %s more", amount);
    if (!method)
        candidate->what =
            phrase(c->pool, "%s %s%s", say_method(c, owner), c->code ? "was not edited, but " : "", candidate->what);
    if (class)
        candidate_add_evidence(c, candidate, "The allocation profile gains most in %s.",
                               phrase_name(c->pool, class->name));
    else if (method && method->new_types->len)
        candidate_add_evidence(c, candidate, "It has a new allocation of %s.",
                               phrase_name(c->pool, method->new_types->pdata[0]));
    Growth gc = cost_table_growth(c->main, c->main->buckets[BUCKET_GC]);
    if (gc.grew)
        candidate_add_evidence(c, candidate, "Garbage collection went %s.", say_sides(c, gc, c->main->unit));
    if (method && method->head.allocations > method->base.allocations && !candidate->place)
        candidate->place = &method->allocation;
    if (method && class && !candidate->fix &&
        g_ptr_array_find_with_equal_func(method->new_types, class->name, g_str_equal, NULL))
        candidate->fix =
            phrase(c->pool, "Do without the new %s, or make it once and reuse it.", phrase_name(c->pool, class->name));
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
    candidate->hot = selection_top(all, BY_HOT);
    Seen seen = local ? describe(c, edit, all, candidate) : (Seen){0};
    describe_allocation(c, owner, bytes, candidate);
    if (seen.callee && seen.call.is_new)
        candidate->what = phrase(c->pool, "%s, and %s", say_call(c, edit, seen), candidate->what);
    if (!local) {
        bool sampled = cost_is_telling(c, cost);
        candidate->cost = sampled ? cost : (Growth){.amount = NAN, .margin = NAN, .of_triage = NAN};
        candidate->spread = fmax(rest - (sampled ? cost.amount : 0), 0);
    }
    if (candidate->spread > 0.25 * c->slowdown)
        candidate_add_evidence(c, candidate, "Allocation also costs time in other code, which is not counted here.");
    selection_claim(all);
    return true;
}

// The one call that the hunk shows `added` to stand in place of; of several, the costliest on base. Else NULL.
static const CodeCall *call_replaced(const Edit *edit, const CodeCall *added, const Symbol *costliest) {
    const CodeCall *found = NULL, *sampled = costliest ? call_to(edit->method, costliest->name) : NULL;
    guint count = 0;
    for (guint i = 0; added && added->base == 0 && i < edit->method->calls->len; i++) {
        const CodeCall *call = &g_array_index(edit->method->calls, CodeCall, i);
        if (!edit_drops(edit, call) || !hunk_swaps_calls(call, added))
            continue;
        if (call == sampled)
            return call;
        found = call;
        count++;
    }
    return count == 1 ? found : NULL;
}

typedef struct {
    const Edit *edit;
    const Symbol *callee;
    double cost;
} Dropped;

static void keep_costliest_dropped(const Symbol *via, double base, double head, void *data) {
    Dropped *top = data;
    const CodeCall *call = via ? call_to(top->edit->method, via->name) : NULL;
    if (call && head == 0 && base > top->cost && edit_drops(top->edit, call))
        *top = (Dropped){top->edit, via, base};
}

static void describe_rewrite(Comparison *c, const Edit *edit, Candidate *candidate) {
    Dropped dropped = {.edit = edit};
    selection_visit(comparison_select(c, edit->owner), BY_VIA, keep_costliest_dropped, &dropped);
    Seen seen = take(c, edit, comparison_select(c, edit->owner), candidate);
    const CodeCall *added = seen.callee ? call_to(edit->method, seen.call.callee->name) : NULL;
    const CodeCall *replaced = call_replaced(edit, added, dropped.callee);
    if (dropped.callee)
        candidate_add_evidence(c, candidate, "It no longer calls %s, which cost %s on base.",
                               say_method(c, dropped.callee), phrase_amount(c->pool, dropped.cost, c->main->unit));
    if (replaced) {
        const char *old = phrase_method(c->pool, replaced->name);
        candidate->what = phrase(c->pool, "replaced %s with %s, which costs more", old, seen.callee);
        if (!candidate->fix && !g_str_has_suffix(replaced->name, ".<init>"))
            candidate->fix = phrase(c->pool, "Go back to %s, or keep it as the fast path for the common case.", old);
    } else if (seen.callee) {
        candidate->what = say_call(c, edit, seen);
    } else {
        candidate->what = edit->method->change == CODE_ADDED ? "is new, and its own code takes the time"
                          : edit->loops > 0                  ? "gained a loop, and its own code costs more"
                                                             : "was edited, and its own code costs more";
    }
}

bool rule_algorithmic(Comparison *c, G_GNUC_UNUSED const Symbol *owner, const Edit *edit, Candidate *candidate) {
    Growth added =
        edit->fresh.growth.amount > edit->repeated.growth.amount ? edit->fresh.growth : edit->repeated.growth;
    bool gave_up_work =
        edit->dropped > 0 && (edit->drops_call || (!edit->only_adds && edit->dropped > 0.5 * edit->total.base));
    // A callee that was cheap may have had no samples; then the bytecode must show a swap, not an added check.
    bool swapped = gave_up_work || (edit->drops_call && edit->branches <= edit->loops);
    bool in_new_calls = swapped && lies_in_new_calls(c, edit, added);
    bool rewritten = cost_is_dominant(c, edit->total) && !edit->only_regroups &&
                     (edit->method->dependency || (!edit->only_adds && edit_lies_in(edit, edit->own.growth)) ||
                      (may_run_more(edit) && edit_lies_in(edit, edit->old.growth)) || (swapped && edit->loops > 0));
    if (!in_new_calls && !rewritten)
        return false;
    describe_rewrite(c, edit, candidate);
    if (!rewritten)
        prefer_part(edit, added, candidate);
    return true;
}

// Whether the growth of the method's own code can be that of what the edit added.
static bool own_code_stands_out(const Comparison *c, const Edit *edit) {
    Growth own = edit->own.growth;
    // Without lines, nothing tells the samples of a new branch from those of the old code around it.
    bool large = edit->loops > 0 ? cost_is_telling(c, own) && !c->incomparable && own.head > 1.15 * own.base
                                 : cost_is_dominant(c, own) && own.head > 1.5 * own.base;
    HotLines lines = large && !edit->moves_own_code ? hot_lines_of(c, edit->owner, NULL) : (HotLines){0};
    return large && !(lines.known && lines.edited < 0.05);
}

bool rule_guard_overhead(Comparison *c, G_GNUC_UNUSED const Symbol *owner, const Edit *edit, Candidate *candidate) {
    bool in_new_calls = lies_in_new_calls(c, edit, edit->fresh.growth);
    if (!in_new_calls && !(edit->only_adds && edit_lies_in(edit, edit->own.growth) && own_code_stands_out(c, edit)))
        return false;
    Seen seen = take(c, edit, in_new_calls ? edit->fresh.cells : edit->own.cells, candidate);
    prefer_part(edit, in_new_calls ? edit->fresh.growth : edit->own.growth, candidate);
    const char *gained = edit->loops > 0 ? "a loop" : edit->branches > 0 ? "checks" : "calls";
    candidate->what =
        seen.callee ? say_call(c, edit, seen) : phrase(c->pool, "gained %s, and its own code costs more", gained);
    const Symbol *callee = seen.call.callee;
    if (callee && callee->project && candidate->place && !seen.is_linked && !candidate->fix &&
        !g_str_has_suffix(callee->name, ".<init>"))
        candidate->fix =
            phrase(c->pool, "Call %s less often: keep its result, or put a cheaper test before it.", seen.callee);
    return true;
}

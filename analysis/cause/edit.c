#include "analysis/cause/edit.h"

#include <math.h>

static bool is_added(const Symbol *symbol) {
    return symbol && symbol->change && symbol->change->change == CODE_ADDED;
}

const SiteCount *edit_sites(const Edit *edit, const Symbol *callee) {
    const CodeCall *call = call_to(edit->method, callee->name);
    return g_hash_table_lookup(edit->sites, callee->name) ?: call ? g_hash_table_lookup(edit->sites, call->name) : NULL;
}

bool edit_drops(const Edit *edit, const CodeCall *call) {
    const SiteCount *sites = g_hash_table_lookup(edit->sites, call->name);
    return call->head == 0 && (!sites || sites->head == 0);
}

static bool ran_on_base(Selection cells) {
    Growth growth = selection_growth(cells);
    return growth.base > 0.05 * growth.head;
}

// Whether the edit added a call that leads through `via` to `work`, in that attribution's stacks.
static bool call_is_new(const Edit *edit, const Attribution *attribution, const Symbol *via, const Symbol *work) {
    const Symbol *callee = symbol_is_one_sided(via) ? work : via;
    if (!callee)
        return is_added(via) && !edit->moves_own_code;
    const SiteCount *sites = edit_sites(edit, callee);
    if (sites && sites->head > sites->base)
        return true;
    Selection same = {attribution, .owner = edit->owner};
    *(callee == via ? &same.via : &same.work) = callee;
    if (is_added(via))
        return !ran_on_base(same);
    // The bytecode does not name what string concatenation and other linked calls run.
    return !sites && !via->project && selection_growth(same).base == 0;
}

// What a callee cost wherever base called it from.
static double base_cost_of(const Comparison *c, const Symbol *callee) {
    Selection called = comparison_select(c, NULL), running = called;
    called.work = callee;
    running.hot = callee;
    return fmax(selection_growth(called).base, selection_growth(running).base);
}

// The JDK is called from everywhere, so its work counts as repeated only where this very method already called it.
static bool base_did_the_work(const Edit *edit, const Symbol *work) {
    const Comparison *c = edit->comparison;
    if (!work)
        return false;
    Selection here = comparison_select(c, edit->owner);
    here.work = work;
    Growth growth = selection_growth(here);
    const SiteCount *sites = edit_sites(edit, work);
    if (sites && sites->base > 0 && growth.base > 0.05 * growth.amount)
        return true;
    return work->project && growth.amount > 0.05 * c->slowdown && base_cost_of(c, work) > 0.25 * growth.amount;
}

static bool is_new(const Cell *cell, const Edit *edit) {
    return call_is_new(edit, edit->own.cells.attribution, cell->via, cell->work);
}

static bool is_repeated(const Cell *cell, const void *edit) {
    return is_new(cell, edit) && base_did_the_work(edit, cell->work);
}

static bool is_fresh(const Cell *cell, const void *edit) {
    return is_new(cell, edit) && !base_did_the_work(edit, cell->work);
}

static bool is_own(const Cell *cell, const void *edit) {
    return !cell->via || (!cell->work && symbol_is_one_sided(cell->via) && ((const Edit *)edit)->moves_own_code);
}

static bool is_old(const Cell *cell, const void *edit) {
    return !is_own(cell, edit) && !is_new(cell, edit);
}

typedef struct {
    Edit *edit;
    GHashTable *seen;   // CodeMethod
    bool meets_removed; // among them
} Walk;

static void add_shape(Walk *walk, const CodeMethod *method, unsigned times);

// Follows a call into methods that only one side has. Returns whether it leads to any.
static bool follow(Walk *walk, const CodeCall *call, unsigned times) {
    const CodeDiff *code = walk->edit->comparison->code;
    const CodeMethod *callee = changed_method(code, call->name);
    bool is_overload = g_str_equal(call->name, walk->edit->method->name) && call->base != call->head, followed = false;
    const GPtrArray *overloads =
        callee && (callee->change != CODE_MODIFIED || is_overload) ? code_find(code, call->name) : NULL;
    for (guint i = 0; overloads && i < overloads->len; i++) {
        const CodeMethod *method = overloads->pdata[i];
        if (method->change != CODE_ADDED && method->change != CODE_REMOVED)
            continue;
        add_shape(walk, method, times * (method->change == CODE_ADDED ? call->head : call->base));
        followed = true;
    }
    return followed;
}

// Adds what a method gained or lost, once for each call site that leads to it.
static void add_shape(Walk *walk, const CodeMethod *method, unsigned times) {
    enum { MOST_FOLLOWED = 200, MOST_TIMES = 16 };
    if (times == 0 || g_hash_table_size(walk->seen) >= MOST_FOLLOWED || !g_hash_table_add(walk->seen, (void *)method))
        return;
    Edit *edit = walk->edit;
    times = MIN(times, MOST_TIMES);
    walk->meets_removed |= method->change == CODE_REMOVED;
    edit->loops += (int)times * ((int)method->head.loops - (int)method->base.loops);
    edit->branches += (int)times * ((int)method->head.branches - (int)method->base.branches);
    for (guint i = 0; i < method->calls->len; i++) {
        const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
        if (follow(walk, call, times))
            continue;
        SiteCount *sites = g_hash_table_lookup(edit->sites, call->name);
        if (!sites)
            g_hash_table_insert(edit->sites, (void *)call->name, sites = g_new0(SiteCount, 1));
        sites->base += times * call->base;
        sites->head += times * call->head;
    }
}

static bool is_in_added_code(const Cell *cell, G_GNUC_UNUSED const void *data) {
    return !cell->work && is_added(cell->via);
}

static bool is_in_other_code(const Cell *cell, G_GNUC_UNUSED const void *data) {
    return !cell->work && !is_added(cell->via);
}

// Own code has no name to be followed by. It moved if the bytecode lost some, and its samples went over.
static bool moves_own_code(const Edit *edit, bool meets_removed) {
    Selection added = comparison_select(edit->comparison, edit->owner), other = added;
    added.test = is_in_added_code;
    other.test = is_in_other_code;
    return (meets_removed || edit->method->head.size < edit->method->base.size) &&
           -selection_growth(other).amount > 0.25 * fmax(selection_growth(added).amount, 0) &&
           selection_growth(added).amount > 0;
}

static void read_shape(Edit *edit) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Walk walk = {.edit = edit, .seen = seen};
    add_shape(&walk, edit->method, 1);
    bool gains_calls = false, loses_calls = false;
    GHashTableIter each;
    const SiteCount *sites = NULL;
    for (g_hash_table_iter_init(&each, edit->sites); g_hash_table_iter_next(&each, NULL, (void **)&sites);) {
        gains_calls |= sites->head > sites->base;
        loses_calls |= sites->head < sites->base;
    }
    for (guint i = 0; i < edit->method->calls->len; i++)
        edit->drops_call |= edit_drops(edit, &g_array_index(edit->method->calls, CodeCall, i));
    bool same_flow = !gains_calls && !loses_calls && edit->loops == 0 && edit->branches == 0;
    edit->only_regroups = same_flow && g_hash_table_size(seen) > 1 && !edit->method->constant;
    edit->only_adds = !loses_calls && edit->loops >= 0 && edit->branches >= 0 && !same_flow;
    edit->moves_own_code = moves_own_code(edit, walk.meets_removed);
}

static void note_dropped(G_GNUC_UNUSED const Symbol *work, double base, double head, void *edit) {
    ((Edit *)edit)->dropped += head < 0.25 * base ? base - head : 0;
}

Edit *edit_new(const Comparison *c, const Symbol *owner) {
    Selection all = comparison_select(c, owner);
    Edit *edit = g_new(Edit, 1);
    *edit = (Edit){c, owner, owner->change, selection_growth(all),
                   .sites = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    read_shape(edit);
    typeof(edit->own) *const parts[] = {&edit->own, &edit->repeated, &edit->fresh, &edit->old};
    bool (*const tests[])(const Cell *, const void *) = {is_own, is_repeated, is_fresh, is_old};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        parts[i]->cells = (Selection){all.attribution, .owner = owner, .test = tests[i], .data = edit};
        parts[i]->growth = selection_growth(parts[i]->cells);
    }
    selection_visit(all, BY_WORK, note_dropped, edit);
    return edit;
}

void edit_free(Edit *edit) {
    g_hash_table_unref(edit->sites);
    g_free(edit);
}

bool edit_lies_in(const Edit *edit, Growth part) {
    return part.grew && part.amount >= 0.5 * edit->total.amount;
}

typedef struct {
    const Edit *edit;
    const Attribution *attribution;
} Profiled;

static bool is_moved(const Cell *cell, const void *data) {
    const Profiled *in = data;
    return !call_is_new(in->edit, in->attribution, cell->via, cell->work);
}

// Whether a new method holds a fair part of what the owner did before.
static bool is_extracted(const Edit *edit, const Attribution *attribution, const Symbol *via) {
    Selection all = {attribution, .owner = edit->owner, .via = via}, moved = all;
    moved.test = is_moved;
    moved.data = &(Profiled){edit, attribution};
    return is_added(via) && selection_growth(moved).head > 0.2 * selection_growth(all).head;
}

TopCall edit_top_call(const Edit *edit, Selection cells) {
    const Symbol *via = selection_top(cells, BY_VIA);
    if (!via)
        return (TopCall){.caller = edit->owner};
    bool extracted = is_extracted(edit, cells.attribution, via);
    cells.via = extracted ? NULL : via;
    const Symbol *work = selection_top(cells, BY_WORK);
    bool is_new = call_is_new(edit, cells.attribution, via, work);
    return extracted ? (TopCall){work, via, is_new} : (TopCall){via, edit->owner, is_new};
}

#include "analysis/cause/edit.h"

#include <math.h>

// Whether the owner has more call sites for the cell's callee than it had.
static bool call_is_new(const Cell *cell, const Comparison *c) {
    if (!cell->via)
        return false;
    if (cell->via->change && cell->via->change->change == CODE_ADDED)
        return true;
    const CodeCall *call = call_to(cell->owner->change, cell->via->name);
    if (call)
        return call->head > call->base;
    // The bytecode does not name what string concatenation and other linked calls run.
    Selection same = comparison_select(c, cell->owner);
    same.via = cell->via;
    return !cell->via->project && selection_growth(same).base == 0;
}

// What a callee cost wherever base called it from.
static double base_cost_of(const Comparison *c, const Symbol *callee) {
    Selection called = comparison_select(c, NULL), running = called;
    called.work = callee;
    running.hot = callee;
    return fmax(selection_growth(called).base, selection_growth(running).base);
}

// The JDK is called from everywhere, so its work counts as repeated only where this very method already called it.
static bool base_did_the_work(const Cell *cell, const Comparison *c) {
    if (!cell->work)
        return false;
    Selection here = comparison_select(c, cell->owner);
    here.work = cell->work;
    Growth growth = selection_growth(here);
    const CodeCall *call = call_to(cell->owner->change, cell->work->name);
    if (call && call->base > 0 && growth.base > 0.05 * growth.amount)
        return true;
    return cell->work->project && growth.amount > 0.05 * c->slowdown &&
           base_cost_of(c, cell->work) > 0.25 * growth.amount;
}

static bool is_repeated(const Cell *cell, const void *c) {
    return call_is_new(cell, c) && base_did_the_work(cell, c);
}

static bool is_fresh(const Cell *cell, const void *c) {
    return call_is_new(cell, c) && !base_did_the_work(cell, c);
}

static bool is_old(const Cell *cell, const void *c) {
    return cell->via && !call_is_new(cell, c);
}

static bool is_own(const Cell *cell, G_GNUC_UNUSED const void *c) {
    return !cell->via;
}

// Adds what the method gained, and what the methods that came or went with it hold. `sites` counts, for each callee
// that both sides have, the call sites gained.
static void add_shape(const Comparison *c, const CodeMethod *method, Edit *edit, GHashTable *seen, GHashTable *sites) {
    enum { MOST_FOLLOWED = 200 };
    if (g_hash_table_size(seen) >= MOST_FOLLOWED || !g_hash_table_add(seen, (void *)method))
        return;
    edit->loops += (int)method->head.loops - (int)method->base.loops;
    edit->branches += (int)method->head.branches - (int)method->base.branches;
    for (guint i = 0; i < method->calls->len; i++) {
        const CodeCall *call = &g_array_index(method->calls, CodeCall, i);
        const CodeMethod *callee = changed_method(c->code, call->name);
        int gained = GPOINTER_TO_INT(g_hash_table_lookup(sites, call->name)) + (int)call->head - (int)call->base;
        if (callee && callee->change != CODE_MODIFIED)
            add_shape(c, callee, edit, seen, sites);
        else
            g_hash_table_insert(sites, (void *)call->name, GINT_TO_POINTER(gained));
    }
}

static void read_shape(const Comparison *c, Edit *edit) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sites = g_hash_table_new(g_str_hash, g_str_equal);
    add_shape(c, edit->method, edit, seen, sites);
    bool gains_calls = false, loses_calls = false;
    GHashTableIter each;
    void *gained = NULL;
    for (g_hash_table_iter_init(&each, sites); g_hash_table_iter_next(&each, NULL, &gained);) {
        gains_calls |= GPOINTER_TO_INT(gained) > 0;
        loses_calls |= GPOINTER_TO_INT(gained) < 0;
    }
    for (guint i = 0; i < edit->method->calls->len && !edit->replaced; i++) {
        const CodeCall *call = &g_array_index(edit->method->calls, CodeCall, i);
        bool still_called =
            g_hash_table_lookup_extended(sites, call->name, NULL, &gained) && GPOINTER_TO_INT(gained) >= 0;
        edit->replaced = call->head == 0 && !still_called ? call->name : NULL;
    }
    bool same_flow = !gains_calls && !loses_calls && edit->loops == 0 && edit->branches == 0;
    edit->only_regroups = same_flow && g_hash_table_size(seen) > 1 && !edit->method->constant;
    edit->only_adds = !loses_calls && edit->loops >= 0 && edit->branches >= 0 && !same_flow;
}

typedef struct {
    Edit *edit;
    double costliest;
} Dropping;

static void note_dropped(const Symbol *work, double base, double head, void *data) {
    Dropping *dropping = data;
    if (head >= 0.25 * base)
        return;
    dropping->edit->dropped += base - head;
    if (work && base > dropping->costliest && dropping->edit->replaced) {
        dropping->edit->replaced = work->name;
        dropping->costliest = base;
    }
}

Edit edit_of(const Comparison *c, const Symbol *owner) {
    Selection all = comparison_select(c, owner);
    Edit edit = {.owner = owner, .method = owner->change, .total = selection_growth(all)};
    typeof(edit.own) *const parts[] = {&edit.repeated, &edit.fresh, &edit.old, &edit.own};
    bool (*const tests[])(const Cell *, const void *) = {is_repeated, is_fresh, is_old, is_own};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        parts[i]->cells = (Selection){all.attribution, .owner = owner, .test = tests[i], .data = c};
        parts[i]->growth = selection_growth(parts[i]->cells);
    }
    read_shape(c, &edit);
    selection_visit(all, BY_WORK, note_dropped, &(Dropping){.edit = &edit});
    return edit;
}

bool edit_lies_in(const Edit *edit, Growth part) {
    return part.grew && part.amount >= 0.5 * edit->total.amount;
}

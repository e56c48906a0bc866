#include "analysis/cause/moves.h"

#include "analysis/bytecode/units.h"
#include "analysis/cause/selection.h"

#include <math.h>

// What one edited method gained or lost of one callee's work, or of its own.
typedef struct {
    const Symbol *owner, *work;
    double base, amount;
} Shift;

typedef struct {
    const Symbol *owner;
    double least; // smaller shifts cannot change a verdict
    GArray *gains, *losses;
} Survey;

static void note_shift(const Symbol *work, double base, double head, void *data) {
    Survey *survey = data;
    Shift shift = {survey->owner, work, base, fabs(head - base)};
    if (shift.amount > survey->least && head > 1.5 * base)
        g_array_append_val(survey->gains, shift);
    else if (shift.amount > survey->least && head < 0.6 * base)
        g_array_append_val(survey->losses, shift);
}

// A callee's work is the same wherever it is called from. A method's own code has no name, so the bytecode must
// show that it could have moved.
static bool could_move(const CodeDiff *code, const Shift *from, const Shift *to) {
    if (from->owner == to->owner || from->work != to->work)
        return false;
    if (from->work)
        return true;
    const CodeMethod *old = from->owner->change, *new = to->owner->change;
    if (old->head.size >= old->base.size && old->change != CODE_REMOVED)
        return false;
    if (old->unit == new->unit || call_to(old, new->name) || call_to(new, old->name))
        return true;
    g_autoptr(GPtrArray) unit = g_ptr_array_new();
    g_ptr_array_add(unit, (void *)old->unit);
    g_autoptr(GPtrArray) sharing = units_sharing_work(code, unit);
    return g_ptr_array_find(sharing, new->unit, NULL);
}

static bool does_work(const Cell *cell, const void *work) {
    return cell->work == work;
}

static void transfer(Attribution *attribution, Shift *from, Shift *to) {
    double amount = fmin(from->amount, to->amount), part = amount / from->base;
    Selection gained = {attribution, .owner = to->owner, .test = does_work, .data = to->work};
    const Symbol *via = selection_top(gained, BY_VIA), *hot = selection_top(gained, BY_HOT);
    const OwnerCost *owner_cost = g_hash_table_lookup(attribution->by_owner, from->owner);
    for (guint i = 0; i < owner_cost->cells->len; i++) {
        Cell *cell = owner_cost->cells->pdata[i];
        if (cell->work != from->work)
            continue;
        bool own_code = cell->hot == from->owner || !from->work;
        Cell *target = attribution_cell(
            attribution, &(Cell){to->owner, via, to->work, own_code && hot ? hot : cell->hot, cell->traits, false});
        for (guint fork = 0; fork < attribution->table->base_count; fork++) {
            target->row[fork] += part * cell->row[fork];
            cell->row[fork] *= 1 - part;
        }
    }
    g_array_append_val(attribution->transfers, ((Transfer){from->owner, to->owner, to->work, amount}));
    from->base -= amount;
    from->amount -= amount;
    to->amount -= amount;
}

static void settle(Attribution *attribution, const CodeDiff *code) {
    g_autoptr(GArray) gains = g_array_new(FALSE, FALSE, sizeof(Shift));
    g_autoptr(GArray) losses = g_array_new(FALSE, FALSE, sizeof(Shift));
    Survey survey = {NULL, 0.005 * selection_growth((Selection){.attribution = attribution}).base, gains, losses};
    for (guint i = 0; i < attribution->owner_costs->len; i++) {
        survey.owner = ((const OwnerCost *)attribution->owner_costs->pdata[i])->owner;
        if (survey.owner->change)
            selection_visit((Selection){attribution, .owner = survey.owner}, BY_WORK, note_shift, &survey);
    }
    for (guint i = 0; i < losses->len; i++) {
        Shift *from = &g_array_index(losses, Shift, i);
        for (guint j = 0; j < gains->len && from->amount > survey.least; j++) {
            Shift *to = &g_array_index(gains, Shift, j);
            if (to->amount > 0 && could_move(code, from, to))
                transfer(attribution, from, to);
        }
    }
}

Attribution *moves_attribute(const CostTable *table, Buckets buckets, const CodeDiff *code, DependencyView view) {
    Attribution *attribution = attribution_new(table, buckets, view);
    if (code)
        settle(attribution, code);
    attribution_rank(attribution);
    return attribution;
}

#include "analysis/cause/selection.h"

#include <string.h>

static bool selects(const Selection *s, const Cell *cell) {
    return !cell->claimed && (!s->via || s->via == cell->via) && (!s->work || s->work == cell->work) &&
           (!s->hot || s->hot == cell->hot) && (!s->with || (cell->traits & s->with)) && !(cell->traits & s->without) &&
           (!s->test || s->test(cell, s->data));
}

static void select_from(const Selection *selection, const OwnerCost *owner_cost, GPtrArray *cells) {
    for (guint i = 0; owner_cost && i < owner_cost->cells->len; i++)
        if (selects(selection, owner_cost->cells->pdata[i]))
            g_ptr_array_add(cells, owner_cost->cells->pdata[i]);
}

static GPtrArray *select_cells(const Selection *selection) {
    GPtrArray *cells = g_ptr_array_new();
    const Attribution *attribution = selection->attribution;
    if (attribution && selection->owner)
        select_from(selection, g_hash_table_lookup(attribution->by_owner, selection->owner), cells);
    for (guint i = 0; attribution && !selection->owner && i < attribution->owner_costs->len; i++)
        select_from(selection, attribution->owner_costs->pdata[i], cells);
    return cells;
}

// Of the cells from `first` on.
static Growth growth_of(const CostTable *table, const GPtrArray *cells, guint first) {
    g_autofree double *sum = cost_table_row(table);
    for (guint i = first; i < cells->len; i++)
        cost_table_add(table, sum, ((const Cell *)cells->pdata[i])->row, 1);
    return cost_table_growth(table, sum);
}

Growth selection_growth(Selection selection) {
    g_autoptr(GPtrArray) cells = select_cells(&selection);
    return selection.attribution ? growth_of(selection.attribution->table, cells, 0) : (Growth){0};
}

void selection_claim(Selection selection) {
    g_autoptr(GPtrArray) cells = select_cells(&selection);
    for (guint i = 0; i < cells->len; i++) {
        ((Cell *)cells->pdata[i])->claimed = true;
        g_ptr_array_add(selection.attribution->claims, cells->pdata[i]);
    }
}

Growth selection_claim_both(Selection first, Selection second) {
    const Attribution *attribution = first.attribution;
    guint before = attribution->claims->len;
    selection_claim(first);
    selection_claim(second);
    return growth_of(attribution->table, attribution->claims, before);
}

typedef struct {
    const Symbol *symbol;
    double base, head;
} Group;

void selection_visit(Selection selection, Grouping grouping,
                     void (*visit)(const Symbol *symbol, double base, double head, void *data), void *data) {
    g_autoptr(GPtrArray) cells = select_cells(&selection);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); // a symbol, to its group's index plus one
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];
        const Symbol *symbol = (const Symbol *[]){cell->owner, cell->via, cell->work, cell->hot}[grouping];
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, symbol));
        if (!place) {
            place = g_array_append_vals(groups, &(Group){.symbol = symbol}, 1)->len;
            g_hash_table_insert(places, (void *)symbol, GUINT_TO_POINTER(place));
        }
        g_array_index(groups, Group, place - 1).base += cost_table_mean(selection.attribution->table, cell->row, false);
        g_array_index(groups, Group, place - 1).head += cost_table_mean(selection.attribution->table, cell->row, true);
    }
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        visit(group->symbol, group->base, group->head, data);
    }
}

static void keep_top(const Symbol *symbol, double base, double head, void *data) {
    Group *top = data;
    double gain = head - base, best = top->head - top->base;
    if (gain > best || (gain == best && symbol && top->symbol && strcmp(symbol->name, top->symbol->name) < 0))
        *top = (Group){symbol, base, head};
}

const Symbol *selection_top(Selection selection, Grouping grouping) {
    Group top = {0};
    selection_visit(selection, grouping, keep_top, &top);
    return top.symbol;
}

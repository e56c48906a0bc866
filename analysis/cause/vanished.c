#include "analysis/cause/vanished.h"

#include "analysis/cause/method_costs.h"

#include <math.h>

// The patched arm's cost of each method, beside that of another arm.
typedef struct {
    CostTable *table;
    MethodCosts *costs;
} Beside;

static Beside beside(const Side *arm, const Side *patched, Symbols *symbols) {
    return (Beside){.table = cost_table_new(arm, patched, EVENT_CPU, symbols, &(Triage){.low = NAN})};
}

static void beside_clear(Beside *pair) {
    method_costs_free(pair->costs);
    cost_table_free(pair->table);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Beside, beside_clear)

char *vanished_work(const Side *base, const Side *head, const Side *patched) {
    const double real_work = 0.05, least_samples = 20, next_to_none = 0.15;
    g_autoptr(Symbols) symbols = symbols_new(NULL);
    g_auto(Beside) of_base = beside(base, patched, symbols), of_head = beside(head, patched, symbols);
    if (!of_base.table || !of_head.table)
        return NULL;
    of_base.costs = method_costs_new(of_base.table, symbols, false);
    of_head.costs = method_costs_new(of_head.table, symbols, false);
    const ForkCosts *priced = &of_base.table->forks[0];
    const char *name = NULL;
    double most = fmax(real_work * priced->kept, least_samples * priced->price);
    for (guint i = 0; i < symbols->all->len; i++) {
        const Symbol *symbol = symbols->all->pdata[i];
        Growth old = method_costs_inclusive(of_base.costs, symbol), new = method_costs_inclusive(of_head.costs, symbol);
        double shared = fmin(old.base, new.base);
        if (symbol->project && shared > most && old.head < next_to_none * shared) {
            most = shared;
            name = symbol->name;
        }
    }
    return g_strdup(name);
}

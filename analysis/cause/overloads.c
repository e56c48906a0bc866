#include "analysis/cause/overloads.h"

#include "analysis/cause/call_sites.h"

static guint calls_sampled(const CodeMethod *method, const CallSites *seen) {
    guint count = 0;
    for (size_t side = 0; side < G_N_ELEMENTS(seen->callees); side++) {
        GHashTableIter each;
        const Symbol *callee = NULL;
        g_hash_table_iter_init(&each, seen->callees[side]);
        while (g_hash_table_iter_next(&each, (void **)&callee, NULL))
            count += call_to(method, callee->name) != NULL;
    }
    return count;
}

void overloads_choose(Symbols *symbols, const CostTable *table) {
    for (guint i = 0; i < symbols->all->len; i++) {
        Symbol *symbol = symbols->all->pdata[i];
        const GPtrArray *overloads = symbol_is_modified(symbol) ? code_find(symbols->code, symbol->name) : NULL;
        if (!overloads || overloads->len < 2)
            continue;
        g_auto(CallSites) seen = call_sites_of(table, symbol);
        for (guint n = 0; n < overloads->len; n++) {
            const CodeMethod *method = overloads->pdata[n];
            if (method->change == CODE_MODIFIED && calls_sampled(method, &seen) > calls_sampled(symbol->change, &seen))
                symbol->change = method;
        }
        for (guint n = 0; n < overloads->len; n++) {
            const CodeMethod *method = overloads->pdata[n];
            symbol->like_overloads += method != symbol->change && method->change == CODE_MODIFIED &&
                                      calls_sampled(method, &seen) == calls_sampled(symbol->change, &seen);
        }
    }
}

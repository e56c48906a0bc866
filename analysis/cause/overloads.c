#include "analysis/cause/overloads.h"

#include "analysis/cause/call_sites.h"

void overloads_choose(Symbols *symbols, const CostTable *table) {
    for (guint i = 0; i < symbols->all->len; i++) {
        Symbol *symbol = symbols->all->pdata[i];
        const GPtrArray *overloads = symbol_is_modified(symbol) ? code_find(symbols->code, symbol->name) : NULL;
        if (!overloads || overloads->len < 2)
            continue;
        g_auto(CallSites) seen = call_sites_of(table, symbol);
        guint most = call_sites_count_made(&seen, symbol->change, false), as_many = 0;
        for (guint n = 0; n < overloads->len; n++) {
            const CodeMethod *method = overloads->pdata[n];
            guint made = call_sites_count_made(&seen, method, false);
            if (method->change != CODE_MODIFIED || method == symbol->change || made < most)
                continue;
            as_many = made > most ? 0 : as_many + 1;
            symbol->change = made > most ? method : symbol->change;
            most = made;
        }
        symbol->like_overloads = as_many;
    }
}

#include "analysis/cause/suspects.h"

#include "analysis/bytecode/units.h"
#include "analysis/cause/call_sites.h"

#include <math.h>
#include <string.h>

typedef struct {
    char *class;
    const char *method;
    int cause;    // its place among the causes, or G_MAXINT
    bool sampled; // the method is in a profile
    bool near;    // it shares its package with the method that grew the most
    double gain;
} Ranked;

static int most_suspect_first(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->cause != b->cause)
        return a->cause < b->cause ? -1 : 1;
    if (a->gain != b->gain)
        return a->gain < b->gain ? 1 : -1;
    if (a->sampled != b->sampled || a->near != b->near)
        return 2 * (b->sampled - a->sampled) + b->near - a->near;
    return g_strcmp0(a->method, b->method);
}

static char *package_of(const char *method) {
    g_autofree char *class = class_of(method);
    return class_of(class);
}

// Whether the profiles show it making a call that its edit added or removed.
static bool has_edited_call(const CostTable *table, const Symbol *symbol) {
    g_auto(CallSites) seen = call_sites_of(table, symbol);
    return call_sites_count_made(&seen, symbol->change, true) > 0;
}

static Ranked suspect_of(Comparison *c, const MethodCosts *costs, const Attribution *attribution,
                         const CodeMethod *method, const char *hot_package) {
    const Symbol *symbol = symbols_of_method(c->symbols, method);
    g_autofree char *package = package_of(method->name);
    Ranked suspect = {class_of(method->name), method->name, G_MAXINT, .near = g_strcmp0(package, hot_package) == 0};
    for (guint i = c->causes->len; i-- > 0;)
        if (g_array_index(c->causes, Candidate, i).edit == symbol && !method->dependency)
            suspect.cause = (int)i;
    if (costs) {
        Growth inclusive = method_costs_inclusive(costs, symbol);
        suspect.sampled = inclusive.base > 0 || inclusive.head > 0;
        suspect.gain = fmax(selection_growth((Selection){attribution, .owner = symbol}).amount, 0);
        // A method that drops a cache is charged nothing if what it now calls more often was edited too.
        if (symbol_is_modified(symbol) && !method->dependency && inclusive.amount > suspect.gain &&
            has_edited_call(c->main, symbol))
            suspect.gain = inclusive.amount;
    }
    return suspect;
}

static void add_suspect(Diagnosis *diagnosis, GHashTable *listed, const Ranked *ranked) {
    if (!g_hash_table_add(listed, g_strdup(ranked->class)) && !ranked->sampled)
        return;
    Suspect suspect = {diagnosis_keep(diagnosis, ranked->class), ranked->method, ranked->sampled};
    g_array_append_val(diagnosis->suspects, suspect);
}

// A class may differ with no method changed: a field became volatile, or it has another supertype.
static void add_other_classes(const CodeDiff *code, Diagnosis *diagnosis, GHashTable *listed) {
    const GPtrArray *units = code_units(code);
    for (guint i = 0; i < units->len; i++) {
        const CodeUnit *unit = units->pdata[i];
        for (guint j = 0; unit->methods->len == 0 && j < unit->entries->len; j++) {
            const char *entry = unit->entries->pdata[j];
            g_autofree char *class = g_strdelimit(class_of(entry), "/", '.');
            if (g_str_has_suffix(entry, ".class"))
                add_suspect(diagnosis, listed, &(Ranked){.class = class, .cause = G_MAXINT});
        }
    }
}

static void list_moves(const Comparison *c, const Attribution *attribution, Diagnosis *diagnosis) {
    const double least_part = 0.1; // of the slowdown
    for (guint i = 0; i < attribution->transfers->len; i++) {
        const Transfer *transfer = &g_array_index(attribution->transfers, Transfer, i);
        Move move = {transfer->from->change->name, transfer->to->change->name,
                     diagnosis_keep(diagnosis, transfer->work ? transfer->work->name : NULL)};
        if (transfer->amount >= least_part * c->slowdown)
            g_array_append_val(diagnosis->moves, move);
    }
}

static bool changes_a_dependency(const CodeDiff *code) {
    for (guint i = 0; i < code_units(code)->len; i++)
        if (((const CodeUnit *)code_units(code)->pdata[i])->dependency)
            return true;
    return false;
}

void suspects_rank(Comparison *c, const MethodCosts *costs, Diagnosis *diagnosis) {
    if (!c->code)
        return;
    // Experiments look inside a dependency too.
    g_autoptr(Attribution) deep =
        costs && changes_a_dependency(c->code) ? comparison_attribute(c, c->main->event, DEPENDENCY_BY_METHOD) : NULL;
    const Attribution *attribution = deep || !costs ? deep : c->attribution[c->main->event];
    if (attribution)
        list_moves(c, attribution, diagnosis);
    const Symbol *hot = costs ? selection_top(comparison_select(c, NULL), BY_HOT) : NULL;
    g_autofree char *hot_package = hot ? package_of(hot->name) : NULL;
    const GPtrArray *methods = code_methods(c->code);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Ranked));
    for (guint i = 0; i < methods->len; i++) {
        const CodeMethod *method = methods->pdata[i];
        if (method->origin == CODE_GENERATED)
            continue;
        Ranked suspect = suspect_of(c, costs, attribution, method, hot_package);
        g_array_append_val(order, suspect);
    }
    g_array_sort(order, most_suspect_first);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < order->len; i++) {
        add_suspect(diagnosis, listed, &g_array_index(order, Ranked, i));
        g_free(g_array_index(order, Ranked, i).class);
    }
    add_other_classes(c->code, diagnosis, listed);
}

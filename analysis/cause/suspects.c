#include "analysis/cause/suspects.h"

#include "analysis/code/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    char *class;
    const char *method;
    int cause;    // its place among the causes, or G_MAXINT
    bool sampled; // some changed method of it is in a profile
    bool near;    // it shares its package with the method that grew the most
    double gain;
} Suspect;

static int most_suspect_first(const void *left, const void *right) {
    const Suspect *a = left, *b = right;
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

static Suspect suspect_of(Dossier *d, const Costs *costs, const CodeMethod *method, const char *hot_package) {
    const Symbol *symbol = symbols_of_method(d->symbols, method);
    g_autofree char *package = package_of(method->name);
    Suspect suspect = {class_of(method->name), method->name, G_MAXINT, .near = g_strcmp0(package, hot_package) == 0};
    for (guint i = d->causes->len; i-- > 0;)
        if (g_array_index(d->causes, Lead, i).edit == symbol)
            suspect.cause = (int)i;
    if (costs) {
        Growth inclusive = costs_inclusive(costs, symbol);
        suspect.sampled = inclusive.base > 0 || inclusive.head > 0;
        suspect.gain = fmax(selection_growth(dossier_select(d, symbol)).amount, 0);
    }
    return suspect;
}

static void add_suspect(json_t *suspects, GHashTable *listed, const Suspect *suspect) {
    if (g_hash_table_add(listed, g_strdup(suspect->class)))
        json_array_append_new(suspects, json_pack("{s:o, s:o, s:b, s:b}", "class", json_text(suspect->class), "method",
                                                  json_text(suspect->method), "named", suspect->cause != G_MAXINT,
                                                  "sampled", suspect->sampled));
}

// A class may differ with no method changed: a field became volatile, or it has another supertype.
static void add_other_classes(const CodeDiff *code, json_t *suspects, GHashTable *listed) {
    const GPtrArray *units = code_units(code);
    for (guint i = 0; i < units->len; i++) {
        const CodeUnit *unit = units->pdata[i];
        for (guint j = 0; unit->methods->len == 0 && j < unit->entries->len; j++) {
            const char *entry = unit->entries->pdata[j];
            g_autofree char *class = g_strdelimit(class_of(entry), "/", '.');
            if (g_str_has_suffix(entry, ".class"))
                add_suspect(suspects, listed, &(Suspect){.class = class, .cause = G_MAXINT});
        }
    }
}

json_t *suspects_rank(Dossier *d, const Costs *costs) {
    json_t *suspects = json_array();
    if (!d->code)
        return suspects;
    const Symbol *hot = costs ? selection_top(dossier_select(d, NULL), BY_HOT) : NULL;
    g_autofree char *hot_package = hot ? package_of(hot->name) : NULL;
    const GPtrArray *methods = code_methods(d->code);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Suspect));
    for (guint i = 0; i < methods->len; i++) {
        const CodeMethod *method = methods->pdata[i];
        if (method->origin == CODE_GENERATED)
            continue;
        Suspect suspect = suspect_of(d, costs, method, hot_package);
        g_array_append_val(order, suspect);
    }
    g_array_sort(order, most_suspect_first);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < order->len; i++) {
        add_suspect(suspects, listed, &g_array_index(order, Suspect, i));
        g_free(g_array_index(order, Suspect, i).class);
    }
    add_other_classes(d->code, suspects, listed);
    return suspects;
}

// Changes that leave no trace in a stack.
static void add_unsampled_changes(const Dossier *d, Lead *lead) {
    enum { MOST = 3 };
    const GPtrArray *resources = code_resources(d->code), *dependencies = code_dependencies(d->code);
    for (guint i = 0; i < MIN(resources->len, MOST); i++)
        lead_add_evidence(lead, "The resource %s differs.", phrase_name(d->pool, resources->pdata[i]));
    for (guint i = 0; i < MIN(dependencies->len, MOST); i++) {
        const CodeDependency *dependency = dependencies->pdata[i];
        lead_add_evidence(lead, "The dependency %s went from %s to %s.", phrase_name(d->pool, dependency->name),
                          dependency->base ? dependency->base : "none", dependency->head ? dependency->head : "none");
    }
    const GPtrArray *units = code_units(d->code);
    for (guint i = 0, told = 0; i < units->len && told < MOST; i++) {
        const CodeUnit *unit = units->pdata[i];
        if (unit->methods->len == 0 && unit->details->len > 0 && ++told)
            lead_add_evidence(lead, "No method of %s changed, but %s.", phrase_name(d->pool, unit->name),
                              (const char *)unit->details->pdata[0]);
    }
}

static void describe_growth(const Dossier *d, Lead *lead) {
    Selection open = dossier_select(d, NULL);
    open.hot = selection_top(open, BY_HOT);
    Growth growth = selection_growth(open);
    if (!open.hot || !growth.grew)
        return;
    lead->hot = open.hot;
    lead->what = phrase(d->pool, "%s costs more, but %s", say_method(d, open.hot),
                        d->code ? "no edit accounts for that" : "without both sides' classes no edit can be named");
    lead_add_evidence(lead, "%s went %s; the noise floor is ±%s.", say_method(d, open.hot),
                      say_sides(d, growth, d->main->unit), phrase_amount(d->pool, growth.margin, d->main->unit));
    const Symbol *owner = selection_top(open, BY_OWNER);
    if (owner && owner->change)
        lead_add_evidence(lead, "The nearest edited method is %s, but the time is not in what the edit added.",
                          say_method(d, owner));
}

Lead suspects_unexplained(const Dossier *d) {
    Lead lead = {.category = "unexplained",
                 .cost = {.amount = NAN, .margin = NAN},
                 .what = "The profiled forks do not show the slowdown, so their profiles cannot explain it",
                 .fix =
                     "Look for an edit that changes data rather than hot code: a size, a setting or an order that is "
                     "made in setup. Restoring the changed classes one by one, as `jmhwhy run` does, will find it."};
    if (dossier_reproduces(d)) {
        lead.cost.amount = dossier_rest(d);
        lead.what = "No method's cost grew beyond the noise";
        describe_growth(d, &lead);
    }
    Growth on_cpu = dossier_on_cpu(d), gc = ledger_growth(d->main, d->main->buckets[BUCKET_GC]);
    if (on_cpu.amount < -0.15)
        lead_add_evidence(&lead, "The share of time on a CPU went %s%s.", say_sides(d, on_cpu, "share"),
                          d->ledgers[EVENT_WALL] ? "" : "; a wall-clock profile would show what it waits for");
    if (d->bytes.grew)
        lead_add_evidence(&lead, "Allocation went %s.", say_sides(d, d->bytes, "B/op"));
    if (gc.grew && gc.amount > 0.1 * d->slowdown)
        lead_add_evidence(&lead, "Garbage collection went %s.", say_sides(d, gc, d->main->unit));
    if (d->code)
        add_unsampled_changes(d, &lead);
    if (d->code && code_identical(d->code))
        lead.fix = "The builds are identical, so compare the machines, the data and the JVMs of the two sides.";
    else if (!d->code)
        lead.fix = "Put each side's jar beside its profiles, so that the growth can be traced to an edit.";
    return lead;
}

#include "analysis/cause/unexplained.h"

#include "analysis/bytecode/units.h"

#include <math.h>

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

Lead unexplained_lead(const Dossier *d) {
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
    if (on_cpu.amount < LEFT_THE_CPU)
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

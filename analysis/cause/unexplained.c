#include "analysis/cause/unexplained.h"

#include "analysis/bytecode/units.h"

#include <math.h>

// Changes that leave no trace in a stack.
static void add_unsampled_changes(const Comparison *c, Candidate *candidate) {
    enum { MOST = 3 };
    const GPtrArray *resources = code_resources(c->code), *dependencies = code_dependencies(c->code);
    for (guint i = 0; i < MIN(resources->len, MOST); i++)
        candidate_add_evidence(c, candidate, "The resource %s differs.", phrase_name(c->pool, resources->pdata[i]));
    const GPtrArray *files = code_files(c->code);
    for (guint i = 0; code_units(c->code)->len == 0 && i < MIN(files->len, MOST); i++)
        candidate_add_evidence(c, candidate, "The jars are the same, but the file %s differs.",
                               phrase_name(c->pool, files->pdata[i]));
    for (guint i = 0; i < MIN(dependencies->len, MOST); i++) {
        const CodeDependency *dependency = dependencies->pdata[i];
        candidate_add_evidence(c, candidate, "The dependency %s.", say_upgrade(c, dependency));
    }
    const GPtrArray *units = code_units(c->code);
    for (guint i = 0, told = 0; i < units->len && told < MOST; i++) {
        const CodeUnit *unit = units->pdata[i];
        if (unit->methods->len == 0 && unit->details->len > 0 && ++told)
            candidate_add_evidence(c, candidate, "No method of %s changed, but %s.", phrase_name(c->pool, unit->name),
                                   (const char *)unit->details->pdata[0]);
    }
}

// Only Go's functions can be the project's without being Java.
static bool is_go(const Symbol *symbol) {
    return symbol && symbol->project && !symbol->java;
}

static void describe_growth(const Comparison *c, Candidate *candidate) {
    Selection open = comparison_select(c, NULL);
    open.hot = selection_top(open, BY_HOT);
    Growth growth = selection_growth(open);
    if (!open.hot || !growth.grew)
        return;
    candidate->hot = open.hot;
    candidate->what = phrase(c->pool, "%s costs more, but %s", say_method(c, open.hot),
                             c->code           ? "no edit accounts for that"
                             : is_go(open.hot) ? "edits are traced only in JVM code"
                                               : "without both sides' classes no edit can be named");
    candidate_add_evidence(c, candidate, "%s went %s; the noise floor is ±%s.", say_method(c, open.hot),
                           say_sides(c, growth, c->main->unit), phrase_amount(c->pool, growth.margin, c->main->unit));
    const Symbol *owner = selection_top(open, BY_OWNER);
    if (owner && owner->change)
        candidate_add_evidence(c, candidate,
                               "The nearest edited method is %s, but the profile does not tie the time to its edit.",
                               say_method(c, owner));
}

Candidate unexplained_candidate(const Comparison *c) {
    Candidate candidate = {
        .category = CATEGORY_UNEXPLAINED,
        .cost = {.amount = NAN, .margin = NAN},
        .what = "The profiled forks do not show the slowdown, so their profiles cannot explain it",
    };
    if (comparison_reproduces(c)) {
        candidate.cost.amount = comparison_rest(c);
        candidate.what = "No method stands out from the noise";
        describe_growth(c, &candidate);
    }
    Growth on_cpu = comparison_on_cpu(c), gc = cost_table_growth(c->main, c->main->buckets[BUCKET_GC]);
    if (on_cpu.amount < LEFT_THE_CPU)
        candidate_add_evidence(c, &candidate, "The share of time on a CPU went %s%s.", say_sides(c, on_cpu, "share"),
                               c->tables[EVENT_WALL] ? "" : "; a wall-clock profile would show what it waits for");
    if (gc.grew && gc.amount > 0.1 * c->slowdown)
        candidate_add_evidence(c, &candidate, "Garbage collection went %s.", say_sides(c, gc, c->main->unit));
    if (c->code)
        add_unsampled_changes(c, &candidate);
    if (c->code && code_identical(c->code))
        candidate.fix = "The builds are identical, so compare the machines, the data and the JVMs of the two sides.";
    else if (is_go(candidate.hot))
        candidate.fix = "Read the changes to that function and its callers; `jmhwhy show --lines` lists its lines.";
    else if (!c->code)
        candidate.fix = "Put each side's jar beside its profiles, so that the growth can be traced to an edit.";
    return candidate;
}

#include "analysis/cause/comparison.h"

#include "analysis/cause/moves.h"
#include "analysis/cause/overloads.h"
#include "analysis/stats/student.h"

#include <math.h>
#include <string.h>

static void candidate_clear(void *candidate) {
    g_clear_pointer(&((Candidate *)candidate)->evidence, g_ptr_array_unref);
}

static GArray *candidates_new(void) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    return candidates;
}

static Moments allocation_of(const Side *side) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < side->forks->len; i++) {
        const JmhResult *result = ((const Fork *)side->forks->pdata[i])->result;
        double bytes = result ? jmh_result_allocation(result) : NAN;
        if (isfinite(bytes))
            g_array_append_val(values, bytes);
    }
    return moments_of((const double *)(void *)values->data, values->len);
}

static Growth allocation_growth(const Side *base, const Side *head) {
    const double smallest_object = 16, lone_fork_flip = 48; // escape analysis succeeds in some forks only
    Moments b = allocation_of(base), h = allocation_of(head);
    Growth growth = {.base = b.mean, .head = h.mean, .amount = h.mean - b.mean, .of_triage = NAN};
    growth.margin = b.count < 2 || h.count < 2 ? lone_fork_flip
                                               : student_quantile(0.975, (double)(b.count + h.count - 2)) *
                                                     sqrt(b.variance / (double)b.count + h.variance / (double)h.count);
    growth.moved = fabs(growth.amount) > growth.margin;
    growth.grew = growth.moved && round(growth.amount) >= smallest_object;
    return growth;
}

// Work on another thread moves the score only if the benchmark waits for it. If the benchmark's own threads are busy,
// or their work explains the slowdown, it is background work.
static bool waits_for_others(const Comparison *c) {
    const CostTable *table = c->main;
    if (table->as_share || table->event != EVENT_CPU || !fork_is_calibrated(table->forks[0].fork))
        return true;
    Growth own = cost_table_growth(table, table->buckets[BUCKET_MEASURED]);
    Growth others = cost_table_growth(table, table->buckets[BUCKET_OTHER_THREADS]);
    return own.head < 0.85 * c->time.head && own.amount < 0.7 * c->time.amount && others.head > 0;
}

// Bare profiles have no score, so the shares that clearly grew stand for the slowdown.
static double all_that_grew(const Comparison *c) {
    const GPtrArray *owner_costs = c->attribution[c->main->event]->owner_costs;
    double sum = 0;
    for (guint i = 0; i < owner_costs->len; i++) {
        Growth growth = selection_growth(comparison_select(c, ((const OwnerCost *)owner_costs->pdata[i])->owner));
        if (growth.amount <= 0)
            break;
        sum += growth.grew && growth.amount > 0.005 * c->main->forks[0].kept ? growth.amount : 0;
    }
    return sum;
}

Attribution *comparison_attribute(const Comparison *c, Event event, DependencyView view) {
    bool others = c->waits_for_others || event == EVENT_ALLOC;
    return moves_attribute(c->tables[event], others ? BUCKETS_KEPT : BUCKET_BIT(BUCKET_MEASURED), c->code, view);
}

Comparison *comparison_new(const Side *base, const Side *head, const CodeDiff *code, Triage triage, double threshold,
                           Pool *pool) {
    Comparison *c = g_new(Comparison, 1);
    *c = (Comparison){.base = base,
                      .head = head,
                      .code = code,
                      .triage = triage,
                      .threshold = threshold,
                      .symbols = symbols_new(code),
                      .slowdown = NAN,
                      .bytes = allocation_growth(base, head),
                      .causes = candidates_new(),
                      .concerns = candidates_new(),
                      .pool = pool};
    for (Event event = 0; event < EVENT_NONE; event++)
        c->tables[event] = cost_table_new(base, head, event, c->symbols, &triage);
    c->main = c->tables[EVENT_CPU] ? c->tables[EVENT_CPU] : c->tables[EVENT_WALL];
    if (c->main) {
        overloads_choose(c->symbols, c->main);
        c->time = cost_table_measured_growth(c->main, c->main->time);
        c->waits_for_others = waits_for_others(c);
    }
    for (Event event = 0; event < EVENT_NONE; event++)
        c->attribution[event] = c->tables[event] ? comparison_attribute(c, event, DEPENDENCY_AS_A_WHOLE) : NULL;
    if (c->main)
        c->slowdown = c->main->as_share ? all_that_grew(c) : c->time.amount;
    return c;
}

void comparison_free(Comparison *c) {
    for (Event event = 0; event < EVENT_NONE; event++) {
        attribution_free(c->attribution[event]);
        cost_table_free(c->tables[event]);
    }
    symbols_free(c->symbols);
    g_array_unref(c->causes);
    g_array_unref(c->concerns);
    g_free(c);
}

Selection comparison_select(const Comparison *c, const Symbol *owner) {
    return (Selection){.attribution = c->attribution[c->main->event], .owner = owner};
}

double comparison_least_part(const Comparison *c, Growth cost) {
    return fmin(cost.amount / c->slowdown, cost.of_triage);
}

double comparison_most_part(const Comparison *c, Growth cost) {
    return fmax(cost.amount / c->slowdown, cost.of_triage);
}

double comparison_rest(const Comparison *c) {
    double rest = c->slowdown;
    for (guint i = 0; i < c->causes->len; i++) {
        const Candidate *candidate = &g_array_index(c->causes, Candidate, i);
        if (isfinite(candidate->cost.amount) && candidate->category != CATEGORY_UNEXPLAINED)
            rest -= candidate->cost.amount;
        rest -= candidate->spread;
    }
    return rest;
}

Growth comparison_on_cpu(const Comparison *c) {
    const CostTable *cpu = c->tables[EVENT_CPU];
    if (!cpu || cpu->as_share || fork_is_of_scenario(cpu->forks[0].fork) || !fork_is_calibrated(cpu->forks[0].fork))
        return (Growth){.base = NAN, .head = NAN, .amount = NAN, .margin = NAN, .of_triage = NAN};
    g_autofree double *shares = cost_table_row(cpu);
    for (guint i = 0; i < cpu->count; i++)
        shares[i] = cpu->buckets[BUCKET_MEASURED][i] / cpu->time[i];
    return cost_table_measured_growth(cpu, shares);
}

bool comparison_reproduces(const Comparison *c) {
    if (!c->main || c->main->as_share)
        return c->slowdown > 0;
    return c->slowdown > 0 && c->slowdown / c->time.base >= fmin(c->threshold, c->triage.slowdown / 4);
}

const char *say_method(const Comparison *c, const Symbol *symbol) {
    return symbol ? phrase_method(c->pool, symbol->name) : "the benchmark";
}

const char *say_sides(const Comparison *c, Growth growth, const char *unit) {
    return phrase(c->pool, "from %s to %s", phrase_amount(c->pool, growth.base, unit),
                  phrase_amount(c->pool, growth.head, unit));
}

const char *say_amount(const Comparison *c, double amount, const char *unit) {
    return phrase(c->pool, "%s%s%s", amount > 0 ? "+" : "", phrase_amount(c->pool, amount, unit),
                  g_str_equal(unit, "share") ? " of the samples" : "");
}

const char *say_upgrade(const Comparison *c, const CodeDependency *dependency) {
    const char *name = phrase_name(c->pool, dependency->name), *base = dependency->base, *head = dependency->head;
    // A version may be missing because that side lacks the dependency, or because its jar does not say.
    return base && head && !g_str_equal(base, head) ? phrase(c->pool, "%s went from %s to %s", name, base, head)
                                                    : phrase(c->pool, "%s changed", name);
}

void candidate_add_evidence(const Comparison *c, Candidate *candidate, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = phrase_take(c->pool, g_strdup_vprintf(format, args));
    va_end(args);
    if (!candidate->evidence)
        candidate->evidence = g_ptr_array_new();
    g_ptr_array_add(candidate->evidence, (char *)text);
}

Cause *candidate_to_cause(const Comparison *c, const Candidate *candidate, bool is_concern) {
    const CodeMethod *method = candidate->edit ? candidate->edit->change : NULL;
    const CodePlace nowhere = {0}, *place = !method ? &nowhere : candidate->place ? candidate->place : &method->place;
    bool scored = !is_concern && c->main && !c->main->as_share && candidate->cost.amount > 0 && c->slowdown > 0;
    double share = scored ? fmin(1, candidate->cost.amount / c->slowdown) : NAN;
    Cause *cause = cause_new(candidate->category, NULL);
    cause->what = candidate->what;
    cause->fix = candidate->fix;
    cause->method = method ? method->name : NULL;
    cause->hot_method = candidate->hot ? g_string_chunk_insert(c->pool, candidate->hot->name) : NULL;
    cause->line_is_sampled = candidate->sampled_line.file;
    cause->line_is_guessed =
        method && !cause->line_is_sampled && (!candidate->place || candidate->edit->like_overloads);
    cause->place = cause->line_is_sampled ? candidate->sampled_line : *place;
    cause->dependency = method ? method->dependency : NULL;
    cause->share = share;
    cause->cost = candidate->cost.amount;
    cause->margin = candidate->cost.margin;
    cause_summarise(cause, c->main && cause->cost > 0 ? say_amount(c, cause->cost, c->main->unit) : NULL, c->pool);
    if (candidate->evidence)
        g_ptr_array_extend(cause->evidence, candidate->evidence, NULL, NULL);
    return cause;
}

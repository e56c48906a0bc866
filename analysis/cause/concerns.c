#include "analysis/cause/concerns.h"

#include "analysis/cause/method_costs.h"
#include "analysis/cause/moves.h"
#include "analysis/cause/rules.h"

#include <math.h>

typedef struct {
    Category category;
    const char *where, *fix; // the method's name ends the second
} Kind;

static const Kind FIXTURES = {CATEGORY_TEARDOWN_OVERHEAD, "in setup or teardown, which the score leaves out",
                              "Check how often production runs"};
static const Kind BACKGROUND = {CATEGORY_BACKGROUND_WORK, "on a background thread, which the score leaves out",
                                "On a busier machine this takes CPU from real work: check how often the thread runs"};

// One profiled pair is all that a benchmark with no regression gets, so the growth must be plain.
static bool is_plain(const CostTable *cpu, Growth cost, bool edited) {
    const double least_samples = 15, least_part = 0.01;
    const ForkCosts *priced = &cpu->forks[cpu->count - 1];
    return cost.moved && cost.head > (edited ? 1.75 : 3) * cost.base && cost.amount > least_samples * priced->price &&
           cost.amount > (edited ? 1 : 5) * least_part * priced->kept;
}

static void look_in(Comparison *c, Buckets buckets, const Kind *kind) {
    enum { MOST = 3 };
    const CostTable *cpu = c->tables[EVENT_CPU];
    g_autoptr(Attribution) attribution = moves_attribute(cpu, buckets, c->code, DEPENDENCY_AS_A_WHOLE);
    // Per operation, a fixture's cost grows with any slowdown; what matters is whether it takes longer itself.
    double dilution = cpu->as_share ? 1 : fmax(1, c->time.head / c->time.base);
    for (guint i = 0; i < MIN(attribution->owner_costs->len, MOST); i++) {
        const Symbol *owner = ((const OwnerCost *)attribution->owner_costs->pdata[i])->owner;
        Selection cells = {attribution, .owner = owner};
        Growth cost = selection_growth(cells), undiluted = cost;
        undiluted.base *= dilution;
        if (!owner->project || !is_plain(cpu, undiluted, owner->change != NULL))
            continue;
        Candidate candidate = {.category = kind->category,
                               .edit = owner->change ? owner : NULL,
                               .hot = selection_top(cells, BY_HOT),
                               .cost = cost,
                               .fix = phrase(c->pool, "%s %s.", kind->fix, say_method(c, owner))};
        candidate.place = place_of_call(candidate.edit, selection_top(cells, BY_VIA));
        candidate.what = phrase(c->pool, "%sdoes more %s",
                                candidate.edit ? "" : phrase(c->pool, "%s ", say_method(c, owner)), kind->where);
        candidate_add_evidence(c, &candidate, "Spread over the operations, %s went %s; most of that is in %s.",
                               say_method(c, owner), say_sides(c, cost, cpu->unit), say_method(c, candidate.hot));
        g_array_append_val(c->concerns, candidate);
    }
}

static void look_at_warmup(Comparison *c, const Triage *warmup) {
    if (warmup->verdict != VERDICT_REGRESSION)
        return;
    Candidate candidate = {.category = CATEGORY_SLOWER_WARMUP,
                           .cost = {.amount = NAN, .margin = NAN},
                           .what = phrase(c->pool, "Head is %s slower while it warms up, beyond what the score shows",
                                          phrase_percent(c->pool, warmup->slowdown)),
                           .fix = "If start-up matters, look for new lazy initialisation or more code to compile; a "
                                  "benchmark in single-shot mode measures it."};
    candidate_add_evidence(c, &candidate, "In the warm-up iterations of %s of forks, that lies between %s and %s.",
                           phrase_count(c->pool, warmup->pairs, "pair"), phrase_change(c->pool, warmup->low),
                           phrase_change(c->pool, warmup->high));
    g_array_append_val(c->concerns, candidate);
}

// The project's method that took most of base's time, and that head no longer runs.
static void name_vanished(Comparison *c, Candidate *candidate) {
    const double next_to_none = 0.01;
    g_autoptr(MethodCosts) costs = method_costs_new(c->main, c->symbols, false);
    Growth most = {.base = c->time.base / 4};
    for (guint i = 0; i < costs->count; i++) {
        const Symbol *symbol = c->symbols->all->pdata[i];
        Growth cost = method_costs_inclusive(costs, symbol);
        if (symbol->project && cost.base > most.base && cost.head < next_to_none * cost.base) {
            most = cost;
            candidate->hot = symbol;
        }
    }
    if (candidate->hot)
        candidate_add_evidence(c, candidate, "%s went %s.", say_method(c, candidate->hot),
                               say_sides(c, most, c->main->unit));
}

// Without an interval, only a change that no noise explains counts.
static void look_at_speedup(Comparison *c) {
    const double many_times = 3, beyond_any_noise = 10;
    double times = 1 / (1 + c->triage.slowdown);
    if (c->incomparable || !(times >= (c->triage.high < 0 ? many_times : beyond_any_noise)))
        return;
    Candidate candidate = {.category = CATEGORY_VANISHED_WORK,
                           .cost = {.amount = NAN, .margin = NAN},
                           .what = phrase(c->pool, "Head is %s times as fast as base, so it may no longer do the work",
                                          phrase_number(c->pool, times)),
                           .fix =
                               "Check that the benchmark still gives the same result: an early return, empty data, a "
                               "swallowed exception or code that the JIT now removes all look like this."};
    if (c->main && !c->main->as_share)
        name_vanished(c, &candidate);
    g_array_append_val(c->concerns, candidate);
}

void concerns_find(Comparison *c, const Course *course) {
    if (c->code && code_identical(c->code))
        return;
    look_at_speedup(c);
    if (course)
        look_at_warmup(c, &course->warmup);
    if (!c->tables[EVENT_CPU])
        return;
    look_in(c, BUCKET_BIT(BUCKET_FIXTURE), &FIXTURES);
    bool scored = c->waits_for_others && c->triage.verdict != VERDICT_NO_REGRESSION && c->causes->len > 0;
    look_in(c, BUCKET_BIT(BUCKET_BACKGROUND) | (scored ? 0 : BUCKET_BIT(BUCKET_OTHER_THREADS)), &BACKGROUND);
}

#include "analysis/cause/concerns.h"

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

void concerns_find(Comparison *c) {
    const CostTable *cpu = c->tables[EVENT_CPU];
    if (!cpu || (c->code && code_identical(c->code)))
        return;
    look_in(c, BUCKET_BIT(BUCKET_FIXTURE), &FIXTURES);
    bool scored = c->waits_for_others && c->triage.verdict != VERDICT_NO_REGRESSION && c->causes->len > 0;
    look_in(c, BUCKET_BIT(BUCKET_BACKGROUND) | (scored ? 0 : BUCKET_BIT(BUCKET_OTHER_THREADS)), &BACKGROUND);
}

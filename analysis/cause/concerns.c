#include "analysis/cause/concerns.h"

#include "analysis/cause/rules.h"

#include <math.h>

typedef struct {
    const char *category, *where, *fix;
} Kind;

static const Kind FIXTURES = {
    "teardown_overhead", "in setup or teardown, which the score leaves out",
    "Check whether production runs this when it opens or closes a resource; if so, make it as cheap as it was."};
static const Kind BACKGROUND = {
    "background_work", "on a background thread, which the score leaves out",
    "Check how often the thread wakes and how much it does: on a busier machine it takes this CPU from real work."};

// One profiled pair is all that a benchmark with no regression gets, so the growth must be plain.
static bool is_plain(const Ledger *cpu, Growth cost, bool edited) {
    const double least_samples = 15, least_part = 0.01;
    const Sheet *sheet = &cpu->sheets[cpu->count - 1];
    return cost.moved && cost.head > (edited ? 1.75 : 3) * cost.base && cost.amount > least_samples * sheet->price &&
           cost.amount > (edited ? 1 : 5) * least_part * sheet->kept;
}

static void look_in(Dossier *d, Buckets buckets, const Kind *kind) {
    enum { MOST = 3 };
    const Ledger *cpu = d->ledgers[EVENT_CPU];
    g_autoptr(Charges) charges = charges_new(cpu, buckets, d->code);
    // Per operation, a fixture's cost grows with any slowdown; what matters is whether it takes longer itself.
    double dilution = cpu->as_share ? 1 : fmax(1, d->time.head / d->time.base);
    for (guint i = 0; i < MIN(charges->accounts->len, MOST); i++) {
        const Symbol *owner = ((const Account *)charges->accounts->pdata[i])->owner;
        Selection cells = {charges, .owner = owner};
        Growth cost = selection_growth(cells), undiluted = cost;
        undiluted.base *= dilution;
        if (!owner->project || !is_plain(cpu, undiluted, owner->change != NULL))
            continue;
        Lead lead = {.category = kind->category,
                     .edit = owner->change ? owner : NULL,
                     .hot = selection_top(cells, BY_HOT),
                     .cost = cost,
                     .fix = kind->fix};
        lead.place = place_of_call(lead.edit, selection_top(cells, BY_VIA));
        lead.what = phrase(d->pool, "%sdoes more %s", lead.edit ? "" : phrase(d->pool, "%s ", say_method(d, owner)),
                           kind->where);
        lead_add_evidence(&lead, "Spread over the operations, %s went %s; most of that is in %s.", say_method(d, owner),
                          say_sides(d, cost, cpu->unit), say_method(d, lead.hot));
        g_array_append_val(d->concerns, lead);
    }
}

void concerns_find(Dossier *d) {
    const Ledger *cpu = d->ledgers[EVENT_CPU];
    if (!cpu || (d->code && code_identical(d->code)))
        return;
    look_in(d, BUCKET_BIT(BUCKET_FIXTURE), &FIXTURES);
    bool scored = d->waits_for_others && d->triage.verdict != VERDICT_NO_REGRESSION && d->causes->len > 0;
    look_in(d, BUCKET_BIT(BUCKET_BACKGROUND) | (scored ? 0 : BUCKET_BIT(BUCKET_OTHER_THREADS)), &BACKGROUND);
}

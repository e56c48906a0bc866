#include "analysis/cause/verdict.h"

#include "analysis/cause/course_words.h"

#include <math.h>

// `times` holds what the result borrows.
static Forks forks_of(const Side *side, Event event, GArray *times) {
    double error = NAN;
    for (guint i = 0; i < side->forks->len; i++) {
        const Fork *fork = side->forks->pdata[i];
        double time = fork_time(fork);
        if (fork->event != event || !isfinite(time))
            continue;
        if (times->len == 0)
            error = fork->result->error / fork->result->score;
        g_array_append_val(times, time);
    }
    return (Forks){(const double *)(void *)times->data, times->len, error};
}

Triage verdict_of_sides(const Side *base, const Side *head, const TriageRule *rule) {
    Event event = EVENT_NONE;
    if (side_count(base, EVENT_NONE) + side_count(head, EVENT_NONE) == 0)
        for (event = 0; event < EVENT_LOCK && side_count(head, event) == 0;)
            event++;
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) new = g_array_new(FALSE, FALSE, sizeof(double));
    return triage_stored(rule, forks_of(base, event, old), forks_of(head, event, new));
}

static const char *reason_not_measured(const Comparison *c) {
    const JmhResult *base = side_result(c->base), *head = side_result(c->head);
    if (!base && !head)
        return c->head->benchmark ? "No fork has ended." : "Profiles without results have no score to compare.";
    if (!base || !head)
        return phrase(c->pool, "Only %s has a result for it.", base ? "base" : "head");
    if (base->coarse || head->coarse)
        return "JMH printed the score as a power of ten, which is too coarse to compare; use `-rf json`.";
    return "A side has no triage fork with a score in a unit of time or throughput.";
}

// Of one side's time, with the variance that counting samples gives it.
typedef struct {
    double part, variance;
} Share;

static Share share_of_changed_code(const Comparison *c, bool of_head) {
    const CostTable *table = c->main;
    const GPtrArray *owners = c->attribution[table->event]->owner_costs;
    double changed = 0, all = 0, forks = of_head ? table->count - table->base_count : table->base_count;
    for (guint i = 0; i < owners->len; i++) {
        const OwnerCost *owner = owners->pdata[i];
        for (guint n = 0; n < owner->cells->len; n++) {
            double cost = cost_table_mean(table, ((const Cell *)owner->cells->pdata[n])->row, of_head);
            all += cost;
            changed += owner->owner && owner->owner->change ? cost : 0;
        }
    }
    double part = changed / all, samples = forks * all / table->forks[of_head ? table->base_count : 0].price;
    return (Share){part, part * (1 - part) / samples};
}

// A busy host slows all code alike, so shares of a profile hold still where scores do not. If the rest of the code
// costs what it did, the growth of the changed code against that rest is the slowdown.
static const char *say_share(const Comparison *c) {
    const double between_forks = 0.05, least_growth = 0.01, most_part = 0.95;
    if (!c->main || c->main->as_share || !c->code)
        return NULL;
    Share base = share_of_changed_code(c, false), head = share_of_changed_code(c, true);
    double margin = 3 * sqrt(base.variance + head.variance + pow(between_forks * base.part * (1 - base.part), 2));
    if (!(head.part - base.part > fmax(margin, least_growth) && head.part < most_part))
        return NULL;
    return phrase(c->pool,
                  "By the profile, the changed code went from %s to %s of the time, which makes head about %s slower.",
                  phrase_percent(c->pool, base.part), phrase_percent(c->pool, head.part),
                  phrase_percent(c->pool, (1 - base.part) / (1 - head.part) - 1));
}

const char *verdict_reason(const Comparison *c, const TriageRule *rule, const Course *course) {
    const Triage *triage = &c->triage;
    if (triage->verdict == VERDICT_NOT_MEASURED)
        return reason_not_measured(c);
    if (triage->verdict == VERDICT_NO_REGRESSION && c->code && code_identical(c->code) && !c->incomparable)
        return "The two builds are identical, so any difference is measurement noise.";
    bool estimates = triage->verdict == VERDICT_INCONCLUSIVE && !triage->withdrawn;
    return phrase_join(c->pool, course_reason(triage, rule, course, c->pool), " ", estimates ? say_share(c) : NULL);
}

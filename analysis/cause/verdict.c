#include "analysis/cause/verdict.h"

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

static const char *reason_inconclusive(const Comparison *c) {
    const Triage *triage = &c->triage;
    const char *text = "Under two forks a side cannot show how much forks differ, which is most of the noise.";
    if (isfinite(triage->high))
        text = phrase(c->pool,
                      "The forks are too noisy to tell: the change lies between %s and %s, and the threshold is %s.",
                      phrase_change(c->pool, triage->low), phrase_change(c->pool, triage->high),
                      phrase_percent(c->pool, c->threshold));
    const Candidate *cause = c->causes->len ? &g_array_index(c->causes, Candidate, 0) : NULL;
    double part = cause && cause->edit ? cause->cost.amount / c->time.base : NAN;
    return isfinite(part)
               ? phrase(c->pool, "%s By the profile, the new code costs about %s.", text, phrase_percent(c->pool, part))
               : text;
}

const char *verdict_reason(const Comparison *c) {
    const Triage *triage = &c->triage;
    const char *threshold = phrase_percent(c->pool, c->threshold);
    if (triage->verdict == VERDICT_NOT_MEASURED)
        return reason_not_measured(c);
    if (triage->verdict == VERDICT_INCONCLUSIVE)
        return reason_inconclusive(c);
    if (triage->verdict == VERDICT_REGRESSION)
        return phrase(c->pool, "Head is slower beyond the noise between forks, and by at least the threshold of %s.",
                      threshold);
    if (c->code && code_identical(c->code) && !c->incomparable)
        return "The two builds are identical, so any difference is measurement noise.";
    if (triage->high < 0)
        return phrase(c->pool, "Head is faster: its time per operation is %s.",
                      phrase_change(c->pool, triage->slowdown));
    return phrase(c->pool, "Any difference is measurement noise, or under the threshold of %s.", threshold);
}

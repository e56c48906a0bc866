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

static const char *reason_not_measured(const Dossier *d) {
    const JmhResult *base = side_result(d->base), *head = side_result(d->head);
    if (!base && !head)
        return d->head->benchmark ? "No fork has ended." : "Profiles without results have no score to compare.";
    if (!base || !head)
        return phrase(d->pool, "Only %s has a result for it.", base ? "base" : "head");
    if (base->coarse || head->coarse)
        return "JMH printed the score as a power of ten, which is too coarse to compare; use `-rf json`.";
    return "A side has no triage fork with a score in a unit of time or throughput.";
}

static const char *reason_inconclusive(const Dossier *d) {
    const Triage *triage = &d->triage;
    const char *text = "Under two forks a side cannot show how much forks differ, which is most of the noise.";
    if (isfinite(triage->high))
        text = phrase(d->pool,
                      "The forks are too noisy to tell: the change lies between %s and %s, and the threshold is %s.",
                      phrase_change(d->pool, triage->low), phrase_change(d->pool, triage->high),
                      phrase_percent(d->pool, d->threshold));
    const Lead *cause = d->causes->len ? &g_array_index(d->causes, Lead, 0) : NULL;
    double part = cause && cause->edit ? cause->cost.amount / d->time.base : NAN;
    return isfinite(part)
               ? phrase(d->pool, "%s By the profile, the new code costs about %s.", text, phrase_percent(d->pool, part))
               : text;
}

const char *verdict_reason(const Dossier *d) {
    const Triage *triage = &d->triage;
    const char *threshold = phrase_percent(d->pool, d->threshold);
    if (triage->verdict == VERDICT_NOT_MEASURED)
        return reason_not_measured(d);
    if (triage->verdict == VERDICT_INCONCLUSIVE)
        return reason_inconclusive(d);
    if (triage->verdict == VERDICT_REGRESSION)
        return phrase(d->pool, "Head is slower beyond the noise between forks, and by at least the threshold of %s.",
                      threshold);
    if (d->code && code_identical(d->code) && !d->incomparable)
        return "The two builds are identical, so any difference is measurement noise.";
    if (triage->high < 0)
        return phrase(d->pool, "Head is faster: its time per operation is %s.",
                      phrase_change(d->pool, triage->slowdown));
    return phrase(d->pool, "Any difference is measurement noise, or under the threshold of %s.", threshold);
}

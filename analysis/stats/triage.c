#include "analysis/stats/triage.h"

#include "analysis/stats/student.h"

#include <math.h>

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[] = {"not_measured", "inconclusive", "no_regression", "regression"};
    return NAMES[verdict];
}

static Triage undecided(Forks base, Forks head) {
    size_t pairs = base.count < head.count ? base.count : head.count;
    double d = moments_of_logs(head.times, head.count).mean - moments_of_logs(base.times, base.count).mean;
    return (Triage){pairs ? VERDICT_INCONCLUSIVE : VERDICT_NOT_MEASURED, false, pairs, expm1(d), NAN, NAN};
}

static Triage welch(const TriageRule *rule, Forks base, Forks head, double quantile) {
    Triage triage = undecided(base, head);
    if (triage.pairs < 2)
        return triage;
    Moments b = moments_of_logs(base.times, base.count), h = moments_of_logs(head.times, head.count);
    double vb = fmax(b.variance, LEAST_DEVIATION * LEAST_DEVIATION) / (double)b.count,
           vh = fmax(h.variance, LEAST_DEVIATION * LEAST_DEVIATION) / (double)h.count;
    double freedom = (vb + vh) * (vb + vh) / (vb * vb / (double)(b.count - 1) + vh * vh / (double)(h.count - 1));
    double d = h.mean - b.mean, margin = student_quantile(quantile, freedom) * sqrt(vb + vh);
    triage.low = expm1(d - margin);
    triage.high = expm1(d + margin);
    if (triage.low > 0 && triage.slowdown >= rule->threshold)
        triage.verdict = VERDICT_REGRESSION;
    else if (triage.high < rule->threshold)
        triage.verdict = VERDICT_NO_REGRESSION;
    return triage;
}

// Noise if under the threshold or if the error bars overlap. An unknown error is not an error of zero.
static Triage single_fork(const TriageRule *rule, Forks base, Forks head) {
    base.count = base.count > 0;
    head.count = head.count > 0;
    Triage triage = undecided(base, head);
    if (!(triage.final = triage.pairs > 0))
        return triage;
    triage.low = (1 + triage.slowdown) * (1 - head.error) / (1 + base.error) - 1;
    triage.high = base.error < 1 ? (1 + triage.slowdown) * (1 + head.error) / (1 - base.error) - 1 : NAN;
    if (triage.slowdown < rule->threshold || triage.low <= 0)
        triage.verdict = VERDICT_NO_REGRESSION;
    else if (triage.low > 0)
        triage.verdict = VERDICT_REGRESSION;
    return triage;
}

Triage triage_sequential(const TriageRule *rule, Forks base, Forks head) {
    if (rule->single_fork)
        return single_fork(rule, base, head);
    base.count = head.count = base.count < head.count ? base.count : head.count;
    bool at_cap = base.count >= (size_t)rule->max_pairs;
    if (!at_cap && base.count < TRIAGE_MIN_PAIRS)
        return undecided(base, head);
    Triage triage = welch(rule, base, head, at_cap ? 0.975 : 0.995);
    triage.final = at_cap || triage.verdict != VERDICT_INCONCLUSIVE;
    return triage;
}

Triage triage_stored(const TriageRule *rule, Forks base, Forks head) {
    Triage triage = rule->single_fork ? single_fork(rule, base, head) : welch(rule, base, head, 0.975);
    triage.final = true;
    return triage;
}

#include "analysis/stats/triage.h"

#include "analysis/stats/student.h"

#include <math.h>

// The share of runs over unchanged benchmarks that may report a regression.
static const double RUN_ERROR_RATE = 0.05;
// The parts of a benchmark's share of it that each look may use, and the least that is left for the last. Successive
// looks share most of their forks, so these add up to less than their sum. `make bench-triage` checks them on noise of
// every size.
static const double EACH_LOOK = 1.0 / 16, LAST_LOOK = 1.0 / 4;
enum {
    FULL_LOOKS = 30, // later ones get less and less, so that any number of them stays within the rate
    LEAST_PAIRED = 8,
    PER_ROW_PAIRS = 10,
    LEAST_RECHECK_CAP = 12,
};

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[] = {"not_measured", "inconclusive", "no_regression", "regression"};
    return NAMES[verdict];
}

// Head's mean logarithm less base's.
typedef struct {
    double amount, error, freedom;
} Difference;

static size_t pairs_of(Forks base, Forks head) {
    return base.count < head.count ? base.count : head.count;
}

static Triage undecided(Forks base, Forks head) {
    size_t pairs = pairs_of(base, head);
    double d = moments_of_logs(head.times, head.count).mean - moments_of_logs(base.times, base.count).mean;
    return (Triage){
        pairs ? VERDICT_INCONCLUSIVE : VERDICT_NOT_MEASURED, false, pairs, expm1(d), NAN, NAN, .error = NAN};
}

static Difference welch(Forks base, Forks head) {
    Moments b = moments_of_logs(base.times, base.count), h = moments_of_logs(head.times, head.count);
    double vb = fmax(b.variance, LEAST_DEVIATION * LEAST_DEVIATION) / (double)b.count,
           vh = fmax(h.variance, LEAST_DEVIATION * LEAST_DEVIATION) / (double)h.count;
    double freedom = (vb + vh) * (vb + vh) / (vb * vb / (double)(b.count - 1) + vh * vh / (double)(h.count - 1));
    return (Difference){h.mean - b.mean, sqrt(vb + vh), freedom};
}

// Where the host's speed drifts, a pair's two forks drift together, and the pairs' own differences are much steadier
// than either side. Elsewhere they would only halve the degrees of freedom.
static Difference difference_of_pairs(Forks base, Forks head) {
    const double much_steadier = 0.75;
    Difference apart = welch(base, head);
    double squares = 0, n = (double)base.count;
    for (size_t i = 0; i < base.count; i++)
        squares += pow(log(head.times[i] / base.times[i]) - apart.amount, 2);
    double error = sqrt(fmax(squares / (n - 1), 2 * LEAST_DEVIATION * LEAST_DEVIATION) / n);
    return base.count >= LEAST_PAIRED && error < much_steadier * apart.error ? (Difference){apart.amount, error, n - 1}
                                                                             : apart;
}

// Whether chance alone gives so large a difference less often than that.
static bool is_rarer_than(Difference difference, double rate) {
    return difference.amount > 0 && student_tail(difference.amount / difference.error, difference.freedom) < rate;
}

// `quantile` sets the interval, which clears a benchmark; `rate` is that of a false regression at this look.
static Triage look(const TriageRule *rule, Triage triage, Difference difference, double quantile, double rate) {
    double margin = student_quantile(quantile, difference.freedom) * difference.error;
    triage.low = expm1(difference.amount - margin);
    triage.high = expm1(difference.amount + margin);
    triage.error = difference.error;
    if (triage.slowdown >= rule->threshold && is_rarer_than(difference, fmin(rate, 1 - quantile)))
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

// One benchmark's share of the run's error rate.
static double own_rate(const TriageRule *rule) {
    return RUN_ERROR_RATE / fmax(rule->benchmarks, 1);
}

static Triage per_row(const TriageRule *rule, Triage triage, Difference difference) {
    bool last = triage.pairs >= (size_t)(rule->max_pairs ? rule->max_pairs : PER_ROW_PAIRS);
    triage = look(rule, triage, difference, last ? 0.975 : 0.995, last ? 0.025 : 0.005);
    triage.final = last || triage.verdict != VERDICT_INCONCLUSIVE;
    return triage;
}

Triage triage_sequential(const TriageRule *rule, Forks base, Forks head) {
    if (rule->single_fork)
        return single_fork(rule, base, head);
    base.count = head.count = pairs_of(base, head);
    Triage triage = undecided(base, head);
    if (triage.pairs < TRIAGE_MIN_PAIRS)
        return triage;
    if (rule->per_row)
        return per_row(rule, triage, welch(base, head));
    double pairs = (double)triage.pairs;
    bool last = rule->max_pairs && pairs >= rule->max_pairs;
    double part = last ? fmax(LAST_LOOK, 1 - 2 * EACH_LOOK * (pairs - TRIAGE_MIN_PAIRS))
                       : EACH_LOOK * fmin(1, FULL_LOOKS / pairs);
    triage = look(rule, triage, difference_of_pairs(base, head), last ? 0.975 : 0.995, part * own_rate(rule));
    // Some benchmarks settle at one of two speeds in each fork. However steady each side then looks, all of base's
    // forks are fast and all of head's slow in up to one of 4^pairs comparisons.
    triage.early = !last && triage.low > 0 && triage.slowdown >= rule->threshold && pow(4, -pairs) > own_rate(rule);
    if (triage.early)
        triage.verdict = VERDICT_INCONCLUSIVE;
    triage.final = last || triage.verdict != VERDICT_INCONCLUSIVE || triage_is_at_threshold(&triage, rule->threshold);
    return triage;
}

Triage triage_recheck(const TriageRule *rule, Triage first, const Forks profiled[2], const Forks plain[2]) {
    bool by_plain = pairs_of(plain[0], plain[1]) >= TRIAGE_MIN_PAIRS;
    Forks base = by_plain ? plain[0] : profiled[0], head = by_plain ? plain[1] : profiled[1];
    base.count = head.count = pairs_of(base, head);
    if (first.verdict != VERDICT_REGRESSION || rule->single_fork || rule->per_row || base.count == 0)
        return first;
    Triage fresh = undecided(base, head);
    bool shown = fresh.slowdown >= rule->threshold / 2;
    if (!by_plain) {
        first.in_doubt = !shown;
        return first;
    }
    Difference difference = difference_of_pairs(base, head);
    if (shown && is_rarer_than(difference, 0.05))
        return first;
    fresh = look(rule, fresh, difference, 0.995, 0);
    // The first estimate was large enough to stop at, so it errs on the high side: the truth may need more pairs.
    // And fewer pairs than triage took may all miss a slowdown that hits only some forks.
    first.in_doubt = fresh.verdict == VERDICT_INCONCLUSIVE
                         ? fresh.pairs < 2 * first.pairs || fresh.pairs < LEAST_RECHECK_CAP
                         : fresh.pairs < first.pairs;
    fresh.final = fresh.withdrawn = true;
    fresh.first_slowdown = first.slowdown;
    return first.in_doubt ? first : fresh;
}

Triage triage_stored(const TriageRule *rule, Forks base, Forks head) {
    Triage triage = rule->single_fork ? single_fork(rule, base, head) : undecided(base, head);
    if (!rule->single_fork && triage.pairs >= 2)
        triage = look(rule, triage, welch(base, head), 0.975, own_rate(rule));
    triage.final = true;
    return triage;
}

double triage_chance(const Triage *triage, double threshold) {
    double z = (log1p(triage->slowdown) - log1p(threshold)) / triage->error;
    return isnan(z) ? 0.5 : erfc(-z / M_SQRT2) / 2;
}

bool triage_is_at_threshold(const Triage *triage, double threshold) {
    return triage->verdict == VERDICT_INCONCLUSIVE && triage->slowdown < threshold &&
           triage->high - triage->low < fmax(0.4 * threshold, 0.01);
}

double triage_pairs_needed(const Triage *triage, double threshold) {
    const double errors = 3.75; // for the bound to be passed in four runs of five
    double d = log1p(triage->slowdown), limit = log1p(threshold);
    double gap = fmax(d >= limit ? d : limit - d, fmax(limit / 2, LEAST_DEVIATION));
    return ceil((double)triage->pairs * fmax(pow(errors * triage->error / gap, 2), 2));
}

#include "analysis/stats/warmup.h"

#include "analysis/stats/student.h"

#include <math.h>

// Noise makes a fork's end slower as often as faster, so a trend must stand out from the forks' spread.
static bool drifts(const double *logs, size_t count, double quantile) {
    const double least_drift = 0.05;
    Moments all = moments_of(logs, count);
    return count >= 3 && all.mean > least_drift &&
           all.mean > student_quantile(quantile, (double)count - 1) * sqrt(all.variance / (double)count);
}

bool warmup_is_short(const Warmings *forks) {
    double logs[2 * WARMUP_MOST_PAIRS];
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        size_t first = count, unsettled = 0;
        for (const Warming *fork = forks->sides[side]; fork < forks->sides[side] + forks->pairs; fork++) {
            unsettled += fork->unsettled;
            if (isfinite(fork->drift))
                logs[count++] = log1p(fork->drift);
        }
        if ((forks->pairs >= 3 && 5 * unsettled >= 4 * forks->pairs) || drifts(logs + first, count - first, 0.995))
            return true;
    }
    return drifts(logs, count, 0.99);
}

Triage warmup_compare(const TriageRule *rule, const Warmings *forks, double steady) {
    const double plain = 0.25;
    double times[2][WARMUP_MOST_PAIRS];
    size_t counts[2] = {0};
    for (int side = 0; side < 2; side++)
        for (const Warming *fork = forks->sides[side]; fork < forks->sides[side] + forks->pairs; fork++)
            if (isfinite(fork->early_time))
                times[side][counts[side]++] = fork->early_time / (side ? 1 + fmax(steady, 0) : 1);
    TriageRule strict = {fmax(rule->threshold, plain), .benchmarks = rule->benchmarks};
    return triage_stored(&strict, (Forks){times[0], counts[0], NAN}, (Forks){times[1], counts[1], NAN});
}

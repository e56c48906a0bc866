#include "analysis/stats/proof.h"

#include "analysis/stats/student.h"

#include <math.h>

static const double SUSPECT_SPEEDUP = 0.15; // over base, in log units
static const double VANISHED_SLOWDOWN = 0.03;
enum { USUAL_MAX_ROUNDS = 20 };
enum { EARLY_END_ROUNDS = 6 }; // before an experiment may end with neither answer

const char *proof_outcome_name(ProofOutcome outcome) {
    static const char *const NAMES[] = {"not_run", "inconclusive", "refuted", "confirmed"};
    return NAMES[outcome];
}

size_t proof_max_rounds(size_t configured, size_t triage_pairs) {
    enum { MOST = 100, ROUNDS_A_PAIR = 3 };
    size_t needed = ROUNDS_A_PAIR * triage_pairs;
    return configured ? configured : needed < USUAL_MAX_ROUNDS ? USUAL_MAX_ROUNDS : needed > MOST ? MOST : needed;
}

typedef struct {
    double deviation, freedom;
} Noise;

// Where the host's speed drifts, a round's three forks drift together, and what is left beside each round's own level
// is much steadier than any arm. Elsewhere that would only cost degrees of freedom.
static Noise noise_of(const Rounds *rounds, Moments base, Moments head, Moments patched) {
    enum { LEAST_ROUNDS = 5 };
    const double much_steadier = 0.75;
    double n = (double)rounds->rounds, squares = 0;
    for (size_t i = 0; i < rounds->rounds; i++) {
        double b = log(rounds->base[i]) - base.mean, h = log(rounds->head[i]) - head.mean,
               p = log(rounds->patched[i]) - patched.mean;
        squares += b * b + h * h + p * p - pow(b + h + p, 2) / 3;
    }
    Noise by_arm = {fmax(sqrt((base.variance + head.variance + patched.variance) / 3), LEAST_DEVIATION), 3 * (n - 1)};
    Noise by_round = {fmax(sqrt(fmax(squares, 0) / (2 * (n - 1))), LEAST_DEVIATION), 2 * (n - 1)};
    return n >= LEAST_ROUNDS && by_round.deviation < much_steadier * by_arm.deviation ? by_round : by_arm;
}

// The interval is by the delta method, from each arm's standard error in log units.
static void estimate_recovery(Proof *proof, double base, double head, double patched, double margin) {
    double b = exp(base), h = exp(head), p = exp(patched), r = (h - p) / (h - b);
    if (h <= b)
        return;
    double width = margin * sqrt(pow((1 - r) * h, 2) + pow(r * b, 2) + p * p) / (h - b);
    proof->recovered = r;
    proof->low = r - width;
    proof->high = r + width;
}

static Proof conclude(Proof proof, ProofOutcome outcome, const char *reason) {
    proof.outcome = outcome;
    proof.reason = reason;
    proof.final = true;
    proof.partial &= outcome != PROOF_CONFIRMED && !proof.suspect;
    return proof;
}

Proof proof_judge(const Rounds *rounds) {
    Proof proof = {
        .outcome = PROOF_INCONCLUSIVE, .recovered = NAN, .low = NAN, .high = NAN, .reason = "the run ended first"};
    size_t n = rounds->rounds;
    if (n < PROOF_MIN_ROUNDS)
        return proof;
    Moments b = moments_of_logs(rounds->base, n), h = moments_of_logs(rounds->head, n),
            p = moments_of_logs(rounds->patched, n);
    Noise noise = noise_of(rounds, b, h, p);
    double error = noise.deviation / sqrt((double)n), freedom = noise.freedom;
    double t95 = student_quantile(0.95, freedom), t99 = student_quantile(0.99, freedom),
           t999 = student_quantile(0.999, freedom);
    double k = rounds->share / 2, pair = error * M_SQRT2;

    bool reproduced = (h.mean - b.mean) / pair > t95;
    // Each further look is another chance for an innocent edit, so a long experiment must show more.
    bool gained = (h.mean - p.mean) / pair > (n <= USUAL_MAX_ROUNDS ? t999 : student_quantile(0.9999, freedom));
    double half = ((1 - k) * h.mean + k * b.mean - p.mean) / (error * sqrt((1 - k) * (1 - k) + k * k + 1));
    if (reproduced)
        estimate_recovery(&proof, b.mean, h.mean, p.mean, student_quantile(0.975, freedom) * error);
    proof.partial = reproduced && gained && proof.recovered >= PROOF_LEAST_SHARE;
    // A hint of skipped work bars a confirmation. It takes more to end the experiment, since noise gives such hints.
    bool too_fast = b.mean - p.mean - t95 * pair > SUSPECT_SPEEDUP;
    proof.suspect = too_fast && (n >= rounds->max_rounds || b.mean - p.mean - t999 * pair > SUSPECT_SPEEDUP);

    if (proof.suspect)
        return conclude(proof, PROOF_INCONCLUSIVE,
                        "the patched build is clearly faster than base, so it may skip work");
    if (reproduced && gained && half > t95 && !too_fast)
        return conclude(proof, PROOF_CONFIRMED, NULL);
    if (reproduced && half < -t99)
        return conclude(proof, PROOF_REFUTED, NULL);
    if (n >= EARLY_END_ROUNDS && proof.partial && proof.high < 0.8 * rounds->share)
        return conclude(proof, PROOF_INCONCLUSIVE, "it undoes only a part of the slowdown");
    bool vanished = n >= EARLY_END_ROUNDS && h.mean - b.mean + t95 * pair < VANISHED_SLOWDOWN;
    if (vanished || n >= rounds->max_rounds)
        return conclude(proof, PROOF_INCONCLUSIVE,
                        reproduced ? "the forks vary too much beside the slowdown"
                                   : "the slowdown did not show again in fresh forks");
    return proof;
}

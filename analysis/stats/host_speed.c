#include "analysis/stats/host_speed.h"

#include "analysis/stats/student.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

double host_effect_factor(const HostEffect *effect, double speed) {
    return effect->slope > 0 && effect->speed > 0 && speed > 0 ? pow(speed / effect->speed, effect->slope) : 1;
}

// With no slope yet.
static HostEffect summarise(const double *speeds, size_t count) {
    HostEffect effect = {.slowest = INFINITY};
    double logs = 0, known = 0;
    for (const double *speed = speeds; speed < speeds + count; speed++) {
        if (!(*speed > 0))
            continue;
        effect.slowest = fmin(effect.slowest, *speed);
        effect.fastest = fmax(effect.fastest, *speed);
        logs += log(*speed);
        known++;
    }
    effect.speed = exp(logs / known);
    return effect;
}

// Of the logarithms of the host's slowness and of the time, each about its arm's own mean.
typedef struct {
    double arms, rounds, freedom;
    double slowness_squares, products, time_squares;
    double gap; // the largest difference between two arms' mean slowness
} Scatter;

static Scatter scatter_within_arms(const double *times, const double *slowness, size_t arms, size_t rounds) {
    Scatter scatter = {(double)arms, (double)rounds, .freedom = (double)(arms * (rounds - 1))};
    double least = INFINITY, most = -INFINITY;
    for (size_t first = 0; first < arms * rounds; first += rounds) {
        double mean_slowness = moments_of(slowness + first, rounds).mean;
        double mean_time = moments_of_logs(times + first, rounds).mean;
        for (size_t i = first; i < first + rounds; i++) {
            double x = slowness[i] - mean_slowness, y = log(times[i]) - mean_time;
            scatter.slowness_squares += x * x;
            scatter.products += x * y;
            scatter.time_squares += y * y;
        }
        least = fmin(least, mean_slowness);
        most = fmax(most, mean_slowness);
    }
    scatter.gap = most - least;
    return scatter;
}

static double explained_squares(Scatter scatter) {
    return pow(scatter.products, 2) / scatter.slowness_squares;
}

static double variance_left(Scatter scatter) {
    return fmax((scatter.time_squares - explained_squares(scatter)) / (scatter.freedom - 1), pow(LEAST_DEVIATION, 2));
}

// Whether the times grow with the host's slowness, by more than chance gives at that rate.
static bool has_slope(Scatter scatter, double rate) {
    return scatter.products > 0 &&
           student_tail(sqrt(explained_squares(scatter) / variance_left(scatter)), scatter.freedom - 1) < rate;
}

// Whether the slope is beyond chance, and takes at least a quarter off the noise. One odd fork of head can make a
// slope, and may be the regression itself. Base has none, so it must show the slope too.
static bool follows_the_host(Scatter all, Scatter base) {
    const double much_steadier = 0.75;
    return has_slope(all, 0.001) && has_slope(base, 0.1) &&
           variance_left(all) < pow(much_steadier, 2) * all.time_squares / all.freedom;
}

// How often chance alone sets some two arms' speeds so far apart.
static double chance_of_gap(Scatter scatter) {
    double error = sqrt(2 * scatter.slowness_squares / scatter.freedom / scatter.rounds);
    return scatter.arms * (scatter.arms - 1) * student_tail(scatter.gap / error, scatter.freedom);
}

// What the correction's own doubts add to the error of a difference. The slope is only an estimate; and where the arms'
// speeds may differ by more than chance, the truth may lie anywhere between the corrected and the measured times.
static double widening(Scatter scatter, double slope) {
    double of_slope = scatter.rounds / 2 * pow(scatter.gap, 2) / scatter.slowness_squares;
    double of_gap = scatter.rounds / 2 * pow(slope * scatter.gap / 2, 2) / variance_left(scatter);
    return sqrt(scatter.freedom / (scatter.freedom - 1) * (1 + of_slope + (chance_of_gap(scatter) < 0.2 ? of_gap : 0)));
}

static void widen(double *times, size_t count, double factor) {
    double mean = exp(moments_of_logs(times, count).mean);
    for (size_t i = 0; i < count; i++)
        times[i] = mean * pow(times[i] / mean, factor);
}

HostEffect host_speed_correct(double *times, const double *speeds, size_t arms, size_t rounds) {
    enum { LEAST_FORKS = 8 };
    size_t count = arms * rounds;
    HostEffect effect = summarise(speeds, count);
    if (count < LEAST_FORKS || !(effect.fastest > effect.slowest))
        return (HostEffect){0};
    g_autofree double *slowness = g_new0(double, count);
    for (size_t i = 0; i < count; i++)
        slowness[i] = speeds[i] > 0 ? log(effect.speed / speeds[i]) : 0;
    Scatter scatter = scatter_within_arms(times, slowness, arms, rounds);
    // A build can slow the host itself, as with a thread that shares the benchmark's core. That is part of its cost.
    if (!follows_the_host(scatter, scatter_within_arms(times, slowness, 1, rounds)) || chance_of_gap(scatter) < 0.0002)
        return (HostEffect){0};
    effect.slope = scatter.products / scatter.slowness_squares;
    for (size_t i = 0; i < count; i++)
        times[i] *= host_effect_factor(&effect, speeds[i]);
    // With that in each arm's spread, the tests that follow need not know of the correction.
    effect.widening = widening(scatter, effect.slope);
    for (size_t first = 0; first < count; first += rounds)
        widen(times + first, rounds, effect.widening);
    return effect;
}

#include "analysis/model/series.h"

#include "analysis/stats/student.h"

#include <math.h>

Series series_new(void) {
    return (Series){.times = g_array_new(FALSE, FALSE, sizeof(double)),
                    .error = NAN,
                    .readings = g_array_new(FALSE, FALSE, sizeof(HostReading))};
}

void series_clear(Series *series) {
    g_clear_pointer(&series->folder, g_free);
    g_clear_pointer(&series->times, g_array_unref);
    g_clear_pointer(&series->readings, g_array_unref);
}

double series_time_at_mean_speed(const Series *series, size_t index, const HostEffect *effect) {
    return series_times(series)[index] *
           host_effect_factor(effect, g_array_index(series->readings, HostReading, index).speed);
}

double *series_corrected_times(const Series *arms, size_t count, size_t rounds, HostEffect *effect) {
    double *times = g_new(double, count *rounds + 1);
    g_autofree double *speeds = g_new(double, count *rounds + 1);
    for (size_t i = 0; i < count * rounds; i++) {
        times[i] = series_times(&arms[i / rounds])[i % rounds];
        speeds[i] = g_array_index(arms[i / rounds].readings, HostReading, i % rounds).speed;
    }
    HostEffect found = host_speed_correct(times, speeds, count, rounds);
    if (effect)
        *effect = found;
    return times;
}

Triage series_triage(const TriageRule *rule, const Series sides[2]) {
    size_t pairs = series_pairs(sides);
    g_autofree double *times = series_corrected_times(sides, 2, pairs, NULL);
    return triage_sequential(rule, (Forks){times, pairs, sides[0].error},
                             (Forks){times + pairs, pairs, sides[1].error});
}

HostEffect series_host_effect(const Series sides[2]) {
    HostEffect effect;
    g_free(series_corrected_times(sides, 2, series_pairs(sides), &effect));
    return effect;
}

double series_measured_slowdown(const Series sides[2]) {
    size_t pairs = series_pairs(sides);
    return expm1(moments_of_logs(series_times(&sides[1]), pairs).mean -
                 moments_of_logs(series_times(&sides[0]), pairs).mean);
}

HostReading series_pair_reading(const Series sides[2], size_t index) {
    HostReading pair = {0};
    for (int side = 0; side < 2; side++) {
        HostReading fork = g_array_index(sides[side].readings, HostReading, index);
        pair.seconds += fork.seconds;
        if (fork.disturbed)
            pair = (HostReading){pair.seconds, fmax(pair.steal, fork.steal), fmax(pair.others, fork.others),
                                 .disturbed = true};
    }
    return pair;
}

guint series_disturbed_pairs(const Series sides[2]) {
    guint count = 0;
    for (size_t i = 0; i < series_pairs(sides); i++)
        count += series_pair_reading(sides, i).disturbed;
    return count;
}

double series_seconds(const Series sides[2]) {
    double seconds = 0;
    for (size_t i = 0; i < series_pairs(sides); i++)
        seconds += series_pair_reading(sides, i).seconds;
    return seconds;
}

double series_pair_seconds(const Series sides[2]) {
    return series_seconds(sides) / (double)MAX(series_pairs(sides), 1);
}

#include "analysis/model/series.h"

#include <math.h>

void series_clear(Series *series) {
    g_clear_pointer(&series->folder, g_free);
    g_clear_pointer(&series->times, g_array_unref);
    g_clear_pointer(&series->readings, g_array_unref);
}

Forks series_forks(const Series *series) {
    return (Forks){series_times(series), series_count(series), series->error};
}

Triage series_triage(const TriageRule *rule, const Series sides[2]) {
    return triage_sequential(rule, series_forks(&sides[0]), series_forks(&sides[1]));
}

HostReading series_pair_reading(const Series sides[2], size_t index) {
    HostReading pair = {0};
    for (int side = 0; side < 2; side++) {
        HostReading fork = g_array_index(sides[side].readings, HostReading, index);
        pair.seconds += fork.seconds;
        if (fork.disturbed)
            pair = (HostReading){pair.seconds, fmax(pair.steal, fork.steal), fmax(pair.others, fork.others), true};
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

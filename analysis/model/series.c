#include "analysis/model/series.h"

void series_clear(Series *series) {
    g_clear_pointer(&series->folder, g_free);
    g_clear_pointer(&series->times, g_array_unref);
}

static Forks forks_of(const Series *series) {
    return (Forks){series_times(series), series_count(series), series->error};
}

Triage series_triage(const TriageRule *rule, const Series sides[2]) {
    return triage_sequential(rule, forks_of(&sides[0]), forks_of(&sides[1]));
}

#include "analysis/model/course.h"

#include <math.h>

static void add_pairs(Series all[2], const Series *sides) {
    for (int side = 0; side < 2; side++) {
        g_array_append_vals(all[side].times, sides[side].times->data, series_pairs(sides));
        g_array_append_vals(all[side].readings, sides[side].readings->data, series_pairs(sides));
    }
}

// Profiled forks are too few to show how they follow the host's speed, so they go by what triage saw.
static double *profiled_times(const CourseForks *forks) {
    HostEffect effect = series_host_effect(forks->triage);
    size_t pairs = series_pairs(forks->profiled);
    double *times = g_new(double, 2 * pairs + 1);
    for (size_t i = 0; i < 2 * pairs; i++)
        times[i] = series_time_at_mean_speed(&forks->profiled[i / pairs], i % pairs, &effect);
    return times;
}

Triage course_verdict(const Course *course, const CourseForks *forks) {
    Triage first = series_triage(&course->rule, forks->triage);
    if (first.verdict != VERDICT_REGRESSION)
        return first;
    Series fresh[] = {series_new(), series_new()};
    add_pairs(fresh, forks->recheck);
    for (guint i = 0; i < forks->experiments->len; i++)
        add_pairs(fresh, ((const Experiment *)forks->experiments->pdata[i])->arms);
    size_t pairs = series_pairs(fresh), profiled_pairs = series_pairs(forks->profiled);
    HostEffect effect;
    g_autofree double *plain = series_corrected_times(fresh, 2, pairs, &effect), *profiled = profiled_times(forks);
    series_clear(&fresh[0]);
    series_clear(&fresh[1]);
    Triage verdict =
        triage_recheck(&course->rule, first,
                       (Forks[]){{profiled, profiled_pairs, NAN}, {profiled + profiled_pairs, profiled_pairs, NAN}},
                       (Forks[]){{plain, pairs, NAN}, {plain + pairs, pairs, NAN}});
    verdict.corrected = verdict.withdrawn && effect.slope > 0;
    return verdict;
}

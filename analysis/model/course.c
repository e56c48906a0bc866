#include "analysis/model/course.h"

static void add_pairs(GArray *const times[2], const Series *sides) {
    for (int side = 0; side < 2; side++)
        g_array_append_vals(times[side], series_times(&sides[side]), series_pairs(sides));
}

Triage course_verdict(const Course *course, const CourseForks *forks) {
    Triage first = series_triage(&course->rule, forks->triage);
    if (first.verdict != VERDICT_REGRESSION)
        return first;
    g_autoptr(GArray) base = g_array_new(FALSE, FALSE, sizeof(double)), head = g_array_copy(base);
    add_pairs((GArray *[]){base, head}, forks->recheck);
    for (guint i = 0; i < forks->experiments->len; i++)
        add_pairs((GArray *[]){base, head}, ((const Experiment *)forks->experiments->pdata[i])->arms);
    Forks profiled[] = {series_forks(&forks->profiled[0]), series_forks(&forks->profiled[1])};
    Forks plain[] = {series_forks(&(Series){.times = base}), series_forks(&(Series){.times = head})};
    return triage_recheck(&course->rule, first, profiled, plain);
}

#include "orchestrator/report/derived.h"

#include "analysis/cause/course_words.h"
#include "analysis/stats/student.h"
#include "orchestrator/store/course.h"

#include <math.h>

// A ratio's sample is one of times, and its score one of throughputs.
static double score_of(const RunStore *store, const Row *row, Arm side, size_t pairs) {
    g_auto(Series) series = store_series(store, row->folder, side, "triage");
    double mean = exp(moments_of_logs(series_times(&series), pairs).mean);
    return row->kind == ROW_SCALING ? 1 / mean : mean / 1e9;
}

static const char *say_method(const Row *row, Pool *pool) {
    if (row->kind == ROW_LOAD_TIME)
        return "Each sample is one pre-load of fresh data, with its JVM's start. It is not profiled; a benchmark in "
               "single-shot mode that loads the data would be.";
    if (!row->parts[PART_SINGLE] || !row->parts[PART_MULTI])
        return "Each sample is the ratio of two forks.";
    return phrase(pool,
                  "Each sample is a fork of %s over one of %s. The ratio also falls when only the second gets faster; "
                  "`--bench` measures and explains either.",
                  phrase_method(pool, row->parts[PART_MULTI]->name),
                  phrase_method(pool, row->parts[PART_SINGLE]->name));
}

Diagnosis *derived_diagnosis(RunStore *store, const Row *row) {
    g_autoptr(Diagnosis) diagnosis = diagnosis_new(row->benchmark);
    Course course;
    Triage triage = diagnosis->triage = store_judge(store, row->folder, &course, diagnosis->pool);
    if (triage.verdict == VERDICT_NOT_MEASURED)
        return NULL;
    diagnosis->reason = course_reason(&triage, &course.rule, &course, diagnosis->pool);
    diagnosis->unit = row->kind == ROW_SCALING ? "x" : "s";
    diagnosis->score =
        (Sides){score_of(store, row, ARM_BASE, triage.pairs), score_of(store, row, ARM_HEAD, triage.pairs)};
    diagnosis->forks = g_array_new(FALSE, FALSE, sizeof(ForkScore));
    g_ptr_array_add(diagnosis->notes, (char *)say_method(row, diagnosis->pool));
    course_add_notes(&course, diagnosis->pool, diagnosis->notes);
    return g_steal_pointer(&diagnosis);
}

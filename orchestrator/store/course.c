#include "orchestrator/store/course.h"

#include "analysis/jmh/results.h"
#include "analysis/stats/student.h"
#include "orchestrator/store/experiments.h"
#include "orchestrator/store/history.h"
#include "orchestrator/store/series.h"

#include <math.h>

bool store_begin_triage(RunStore *store, guint benchmarks, GError **err) {
    return journal_last(store->journal, "benchmarks") ||
           journal_add(store->journal, "triage", json_pack("{s:i, s:i}", "version", 1, "benchmarks", benchmarks), err);
}

bool store_close_triage(RunStore *store, const char *folder, size_t pairs, double budget, GError **err) {
    return journal_add(store->journal, "triage_closed",
                       json_pack("{s:s, s:i, s:f}", "benchmark", folder, "pairs", (int)pairs, "budget", budget), err);
}

bool store_repeat_pair(RunStore *store, const char *folder, Series sides[2], size_t index, GError **err) {
    HostReading pair = series_pair_reading(sides, index);
    return store_set_one_aside(store, &sides[ARM_BASE], index, err) &&
           store_set_one_aside(store, &sides[ARM_HEAD], index, err) &&
           journal_add(store->journal, "repeated",
                       json_pack("{s:s, s:f, s:o, s:o}", "benchmark", folder, "seconds", pair.seconds, "steal",
                                 json_figure(pair.steal), "others", json_figure(pair.others)),
                       err);
}

// The forks go first, so that a crash in between never leaves forks of two warm-ups in one comparison.
bool store_double_warmup(RunStore *store, const char *folder, Series sides[2], double seconds, GError **err) {
    double lost = series_seconds(sides);
    return store_set_aside(store, &sides[ARM_BASE], 0, err) && store_set_aside(store, &sides[ARM_HEAD], 0, err) &&
           journal_add(store->journal, "warmup_doubled",
                       json_pack("{s:s, s:f, s:f}", "benchmark", folder, "seconds", lost, "from", seconds), err);
}

static void read_entry(Course *course, const json_t *entry) {
    const int most_doublings = 16; // whatever a damaged journal says
    if (json_has_text(entry, "event", "triage_closed")) {
        course->rule.max_pairs = (int)json_get_integer(entry, "pairs");
        course->budget = json_get_figure(entry, "budget");
    } else if (json_has_text(entry, "event", "repeated")) {
        course->repeated++;
        course->worst.steal = fmax(course->worst.steal, json_get_figure(entry, "steal"));
        course->worst.others = fmax(course->worst.others, json_get_figure(entry, "others"));
    } else if (json_has_text(entry, "event", "warmup_doubled") && course->doublings < most_doublings) {
        course->first_warmup = course->doublings++ ? course->first_warmup : json_get_figure(entry, "from");
    }
    course->lost_seconds += json_number_value(json_object_get(entry, "seconds"));
}

Course store_course(const RunStore *store, const char *folder) {
    const json_t *begun = journal_last(store->journal, "triage"), *entry;
    Course course = {.rule = store->config->triage.rule};
    course.rule.benchmarks = (int)json_get_integer(begun, "benchmarks");
    course.rule.per_row = !begun;
    size_t i;
    json_array_foreach(journal_entries(store->journal), i, entry)
        if (json_has_text(entry, "benchmark", folder))
            read_entry(&course, entry);
    return course;
}

Series store_recheck_series(const RunStore *store, const char *folder, Arm side) {
    g_autofree char *own = g_strconcat(folder, "/recheck", NULL);
    return store_series(store, own, side, "fork");
}

static Warming warming_of(const Series *series, size_t index, int doublings) {
    g_autoptr(GPtrArray) results = series_read_log(series, index);
    const JmhResult *result = results ? results->pdata[0] : NULL;
    Warming warming = {NAN, false, NAN};
    if (!result || result->forks->len == 0 || result->coarse)
        return warming;
    const JmhFork *fork = result->forks->pdata[0];
    warming.unsettled = jmh_fork_unsettled(fork, result->unit, &warming.drift);
    Moments early = moments_of_logs((const double *)(void *)fork->warmups->data, fork->warmups->len >> doublings);
    warming.early_time = jmh_ns_per_op(exp(early.mean), result->unit);
    return warming;
}

Warmings store_warmings(const Series sides[2], int doublings) {
    Warmings forks = {.pairs = MIN(series_pairs(sides), WARMUP_MOST_PAIRS)};
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++)
        for (size_t i = 0; i < forks.pairs; i++)
            forks.sides[side][i] = warming_of(&sides[side], i, doublings);
    return forks;
}

// The run's own command line from its commits on, which leaves out what chose its benchmarks.
static char *command_for(RunStore *store, const char *folder) {
    const char *rest = store->record.command ? g_strrstr(store->record.command, " --base ") : NULL;
    const GPtrArray *rows = store_chosen(store);
    for (guint i = 0; rest && rows && i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (g_strcmp0(row->folder, folder) != 0)
            continue;
        if (row->kind != ROW_BENCHMARK) // which only a comparison can ask for
            return g_strdup(store->record.command);
        if (benchmark_is_scenario(row->benchmark))
            return g_strconcat("jmhwhy run --scenario ", row->benchmark->name, rest, NULL);
        g_autofree char *name = g_regex_escape_string(row->benchmark->name, -1);
        g_autofree char *pattern = g_strconcat("^", name, "$", NULL), *quoted = g_shell_quote(pattern);
        return g_strconcat("jmhwhy run --bench ", quoted, rest, NULL);
    }
    return g_strdup("jmhwhy run");
}

Triage store_judge(RunStore *store, const char *folder, Course *course, GStringChunk *pool) {
    Series triage[2], profiled[2], recheck[2];
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        triage[side] = store_series(store, folder, side, "triage");
        profiled[side] = store_series(store, folder, side, event_name(EVENT_CPU));
        recheck[side] = store_recheck_series(store, folder, side);
    }
    *course = store_course(store, folder);
    const GPtrArray *experiments = store_experiments(store, folder);
    Triage verdict = course_verdict(course, &(CourseForks){triage, profiled, recheck, experiments});
    for (guint i = 0; i < experiments->len; i++)
        course->corrected_experiments += ((const Experiment *)experiments->pdata[i])->host.slope > 0;
    Warmings warmings = store_warmings(triage, course->doublings);
    g_autofree char *command = command_for(store, folder);
    course->pair_seconds = series_pair_seconds(triage);
    course->disturbed = series_disturbed_pairs(triage);
    course->host = series_host_effect(triage);
    course->measured_slowdown = series_measured_slowdown(triage);
    course->short_warmup = warmup_is_short(&warmings);
    course->warmup = warmup_compare(&course->rule, &warmings, series_triage(&course->rule, triage).slowdown);
    course->command = g_string_chunk_insert(pool, command);
    course->time_limit = store->config->limits.time;
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        series_clear(&triage[side]);
        series_clear(&profiled[side]);
        series_clear(&recheck[side]);
    }
    return verdict;
}

bool store_regression_stands(RunStore *store, const char *folder) {
    g_autoptr(GStringChunk) pool = g_string_chunk_new(256);
    Course course;
    return triage_stands(store_judge(store, folder, &course, pool));
}

Analysis *store_analyse(RunStore *store, const char *folder, GError **err) {
    g_autoptr(GStringChunk) pool = g_string_chunk_new(256);
    g_autofree char *base = g_build_filename(store->folder, folder, arm_name(ARM_BASE), NULL);
    g_autofree char *head = g_build_filename(store->folder, folder, arm_name(ARM_HEAD), NULL);
    Course course;
    Triage triage = store_judge(store, folder, &course, pool);
    AnalyseOptions options = {.diagnosis = DIAGNOSIS_OPTIONS_DEFAULT, .filters = store->filters, .code = store->code};
    options.diagnosis.rule = course.rule;
    options.diagnosis.triage = &triage;
    options.diagnosis.course = &course;
    options.diagnosis.watch = store->config->profile.watch;
    return analyse(base, head, &options, err);
}

#include "analysis/model/report.h"

static void benchmark_report_free(void *data) {
    BenchmarkReport *benchmark = data;
    diagnosis_free(benchmark->diagnosis);
    json_decref(benchmark->graph);
    json_decref(benchmark->scenario);
    g_free(benchmark);
}

Report *report_new(void) {
    Report *report = g_new(Report, 1);
    *report = (Report){.ending = {.status = "complete"},
                       .run = {.missing_shards = g_array_new(FALSE, FALSE, sizeof(int)),
                               .steps = g_array_new(FALSE, FALSE, sizeof(StepTime))},
                       .benchmarks = g_ptr_array_new_with_free_func(benchmark_report_free),
                       .sampled = g_hash_table_new(g_str_hash, g_str_equal),
                       .earlier = earlier_list_new(),
                       .notes = g_ptr_array_new(),
                       .warnings = g_ptr_array_new(),
                       .advice = g_ptr_array_new(),
                       .pool = g_string_chunk_new(1024)};
    return report;
}

void report_free(Report *report) {
    if (!report)
        return;
    g_array_unref(report->run.missing_shards);
    g_array_unref(report->run.steps);
    g_strfreev(report->run.logs);
    g_ptr_array_unref(report->benchmarks);
    g_hash_table_unref(report->sampled);
    g_ptr_array_unref(report->earlier);
    g_ptr_array_unref(report->notes);
    g_ptr_array_unref(report->warnings);
    g_ptr_array_unref(report->advice);
    g_clear_pointer(&report->heat_maps, g_array_unref);
    g_string_chunk_free(report->pool);
    g_free(report);
}

BenchmarkReport *report_add_benchmark(Report *report, Diagnosis *diagnosis) {
    BenchmarkReport *benchmark = g_new0(BenchmarkReport, 1);
    benchmark->diagnosis = diagnosis;
    g_ptr_array_add(report->benchmarks, benchmark);
    return benchmark;
}

const char *report_keep(Report *report, const char *text) {
    return text ? g_string_chunk_insert_const(report->pool, text) : NULL;
}

void report_set_ending(Report *report, Ending ending) {
    report->ending = (Ending){report_keep(report, ending.status), report_keep(report, ending.message),
                              report_keep(report, ending.hint)};
}

void report_add_sentence(Report *report, GPtrArray *to, const char *sentence) {
    const char *kept = report_keep(report, sentence); // equal texts get one address
    if (!g_ptr_array_find(to, kept, NULL))
        g_ptr_array_add(to, (char *)kept);
}

void report_add_sentences(Report *report, GPtrArray *to, const GPtrArray *sentences) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; sentences->len > 0 && i < to->len; i++)
        g_hash_table_add(seen, to->pdata[i]);
    for (guint i = 0; i < sentences->len; i++) {
        char *kept = (char *)report_keep(report, sentences->pdata[i]);
        if (g_hash_table_add(seen, kept))
            g_ptr_array_add(to, kept);
    }
}

size_t report_count(const Report *report, Verdict verdict) {
    size_t count = 0;
    for (guint i = 0; i < report->benchmarks->len; i++)
        count += ((const BenchmarkReport *)report->benchmarks->pdata[i])->diagnosis->triage.verdict == verdict;
    return count;
}

static Verdict verdict_on(const Report *report, const Benchmark *benchmark) {
    for (guint i = 0; i < report->benchmarks->len; i++) {
        const Diagnosis *diagnosis = ((const BenchmarkReport *)report->benchmarks->pdata[i])->diagnosis;
        if (diagnosis->benchmark && benchmark_equal(diagnosis->benchmark, benchmark))
            return diagnosis->triage.verdict;
    }
    return VERDICT_NOT_MEASURED;
}

void report_settle_earlier(Report *report) {
    for (guint i = 0; i < report->earlier->len; i++) {
        Earlier *earlier = report->earlier->pdata[i];
        Verdict now = verdict_on(report, earlier->benchmark);
        if (now == VERDICT_REGRESSION)
            earlier->state = EARLIER_REMAINS;
        else if (now == VERDICT_NO_REGRESSION)
            earlier->state = EARLIER_GONE;
    }
}

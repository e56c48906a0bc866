#include "orchestrator/report/build.h"

#include "analysis/proof/apply.h"
#include "analysis/report/flame.h"
#include "analysis/scenario/figures.h"
#include "analysis/text/phrase.h"
#include "orchestrator/error.h"
#include "orchestrator/report/advice.h"
#include "orchestrator/report/derived.h"
#include "orchestrator/status.h"
#include "orchestrator/store/course.h"
#include "orchestrator/store/experiments.h"
#include "orchestrator/store/history.h"
#include "orchestrator/store/runs.h"
#include "orchestrator/store/samples.h"
#include "remote/secrets.h"

static void note_sampled(Report *report, const Side *side) {
    for (guint i = 0; report->code && i < side->forks->len; i++) {
        const Profile *profile = ((const Fork *)side->forks->pdata[i])->profile;
        for (guint n = 0; profile && n < profile->names->len; n++) {
            const GPtrArray *changed = code_find(report->code, g_array_index(profile->names, FrameName, n).text);
            for (guint k = 0; changed && k < changed->len; k++)
                g_hash_table_add(report->sampled,
                                 (char *)report_keep(report, ((const CodeMethod *)changed->pdata[k])->name));
        }
    }
}

static BenchmarkReport *add_analysed(Report *report, Analysed *analysed, bool with_graph) {
    BenchmarkReport *benchmark = report_add_benchmark(report, g_steal_pointer(&analysed->diagnosis));
    benchmark->graph = with_graph ? flame_build(analysed->base, analysed->head) : NULL;
    benchmark->threads = side_result(analysed->head) ? side_result(analysed->head)->threads : 0;
    note_sampled(report, analysed->base);
    note_sampled(report, analysed->head);
    return benchmark;
}

Report *report_of_files(Analysis *analysis, bool with_graphs) {
    Report *report = report_new();
    report->code = analysis->code;
    for (guint i = 0; i < analysis->benchmarks->len; i++)
        add_analysed(report, analysis->benchmarks->pdata[i], with_graphs);
    report_add_sentences(report, report->warnings, analysis->warnings);
    if (report->code && code_identical(report->code) && report->benchmarks->len == 0)
        report_add_sentence(report, report->notes, "The two builds are identical.");
    return report;
}

static BenchmarkReport *add_not_measured(Report *report, const Row *row, const char *reason) {
    Diagnosis *diagnosis = diagnosis_new(row->benchmark);
    diagnosis->reason = diagnosis_keep(diagnosis, reason ? reason : "The run ended before its first fork.");
    return report_add_benchmark(report, diagnosis);
}

static void note_failure(Diagnosis *diagnosis, const char *message) {
    g_autofree char *hidden = secrets_hide(message);
    const char *text = phrase(diagnosis->pool, "It failed: %s", hidden);
    if (diagnosis->triage.verdict == VERDICT_NOT_MEASURED)
        diagnosis->reason = text;
    else
        g_ptr_array_add(diagnosis->notes, (char *)text);
}

static void note_jmh(Report *report, const Side *side) {
    const JmhResult *result = side->forks->len ? ((const Fork *)side->forks->pdata[0])->result : NULL;
    if (result && result->jmh_version)
        report->host.jmh = report_keep(report, result->jmh_version);
}

static const char *why_unproved(const Report *report, const RunStore *store, const BenchmarkReport *benchmark) {
    if (benchmark->diagnosis->triage.verdict != VERDICT_REGRESSION)
        return "the slowdown itself is not certain";
    if (benchmark->experiments->len == 0 && (!store->config->proof.enabled || store->record.options.no_prove))
        return "experiments were turned off";
    if (benchmark->experiments->len >= (guint)store->config->proof.max_experiments)
        return "the search reached `proof.max_experiments`";
    return report->ending.message ? "the run stopped first" : "no experiment tested it alone";
}

static void add_scenario(BenchmarkReport *benchmark, const RunStore *store, const Row *row, const Analysed *analysed) {
    ScenarioSide sides[] = {store_scenario_side(store, row->folder, ARM_BASE),
                            store_scenario_side(store, row->folder, ARM_HEAD)};
    sides[ARM_BASE].side = analysed->base;
    sides[ARM_HEAD].side = analysed->head;
    benchmark->scenario = scenario_conclude(sides, store->code, &store->config->triage.rule, benchmark->diagnosis);
    scenario_side_clear(&sides[ARM_BASE]);
    scenario_side_clear(&sides[ARM_HEAD]);
}

static BenchmarkReport *add_measured(Report *report, RunStore *store, const Row *row, Analysis *analysis,
                                     Advisor *advisor) {
    Analysed *analysed = analysis->benchmarks->pdata[0];
    BenchmarkReport *benchmark = add_analysed(report, analysed, true);
    g_auto(Findings) findings = store_findings(store, row->folder);
    benchmark->experiments = store_experiments(store, row->folder);
    if (!benchmark->diagnosis->triage.withdrawn)
        apply_experiments(benchmark->diagnosis, store->code, benchmark->experiments, &findings);
    benchmark->unproved = why_unproved(report, store, benchmark);
    if (benchmark_is_scenario(row->benchmark))
        add_scenario(benchmark, store, row, analysed);
    advise_on_benchmark(advisor, row, analysed);
    report_add_sentences(report, report->warnings, analysis->warnings);
    note_jmh(report, analysed->head);
    return benchmark;
}

static BenchmarkReport *add_benchmark(Report *report, RunStore *store, const Row *row, Advisor *advisor) {
    if (!runs_place_is_inside(row->folder))
        return add_not_measured(report, row, row->reason);
    if (row->kind != ROW_BENCHMARK) {
        Diagnosis *diagnosis = derived_diagnosis(store, row);
        return diagnosis ? report_add_benchmark(report, diagnosis) : add_not_measured(report, row, NULL);
    }
    g_autoptr(GError) problem = NULL;
    g_autoptr(Analysis) analysis = store_analyse(store, row->folder, &problem);
    if (analysis && analysis->benchmarks->len > 0)
        return add_measured(report, store, row, analysis, advisor);
    // Its folders are not there before its first fork.
    return add_not_measured(report, row, problem && problem->domain != RUN_ERROR ? problem->message : row->reason);
}

static void add_row(Report *report, RunStore *store, const Row *row, Advisor *advisor) {
    BenchmarkReport *benchmark = add_benchmark(report, store, row, advisor);
    benchmark->row = row;
    const char *failure = row->folder ? store_failure(store, row->folder) : NULL;
    if (failure)
        note_failure(benchmark->diagnosis, failure);
}

// Before the build, the flagged rows are all that is known. They are not yet split among shards.
static const GPtrArray *rows_of(RunStore *store) {
    const GPtrArray *chosen = store_chosen(store);
    return chosen || store->record.options.shards ? chosen : store->record.rows;
}

static void add_remarks(Report *report, const RunStore *store, RemarkKind kind, GPtrArray *to) {
    g_autoptr(GPtrArray) remarks = store_remarks(store, kind);
    report_add_sentences(report, to, remarks);
}

static void add_facts(Report *report, const RunStore *store) {
    g_autoptr(GError) unended =
        g_error_new_literal(RUN_ERROR, RUN_ERROR_INTERRUPTED, "the run is still going, or was killed");
    Ending ending = store_ending(store);
    g_autofree char *message = ending.message ? secrets_hide(ending.message) : NULL; // an earlier release did not
    ending.message = message;
    report_set_ending(report, ending.status ? ending : status_ending(unended));
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++)
        report->commits[side] = store->record.commits[side];
    store_describe_run(store, &report->run);
    report->host = store_host(store);
    report->code = store->code;
    for (guint i = 0; i < store->record.earlier->len; i++) {
        const Earlier *earlier = store->record.earlier->pdata[i];
        g_ptr_array_add(report->earlier, earlier_new(earlier->benchmark, earlier->commit, earlier->state));
    }
    add_remarks(report, store, REMARK_NOTE, report->notes);
    add_remarks(report, store, REMARK_WARNING, report->warnings);
    add_remarks(report, store, REMARK_ADVICE, report->advice);
    report_add_sentences(report, report->warnings, store->warnings);
}

Report *report_of_run(RunStore *store) {
    Report *report = report_new();
    add_facts(report, store);
    g_autoptr(Advisor) advisor = advisor_new(store, report);
    const GPtrArray *rows = rows_of(store);
    for (guint i = 0; rows && i < rows->len; i++)
        add_row(report, store, rows->pdata[i], advisor);
    advise_on_run(advisor);
    report_settle_earlier(report);
    return report;
}

#include "analysis/scenario/figures.h"

#include "analysis/scenario/memory.h"
#include "analysis/scenario/waiting.h"
#include "analysis/stats/student.h"

#include <math.h>
#include <string.h>

enum { SAMPLES_CHARTED = 3, METRICS_CHARTED = 12, PAUSES_CHARTED = 1000 };

typedef double Figure(const ServiceSample *);

static double throughput_of(const ServiceSample *sample) {
    return service_sample_served(sample) / sample->load.seconds;
}

static double cpu_of(const ServiceSample *sample) {
    return sample->cpu / service_sample_served(sample);
}

static double failed_share(const ServiceSample *sample) {
    return sample->load.errors / sample->load.operations;
}

static double paused_share(const ServiceSample *sample) {
    return sample->pauses->len ? curve_mean(sample->pauses) * sample->pauses->len / (1e9 * sample->load.seconds) : 0;
}

static GArray *figures_of(const ScenarioSide *side, Figure *figure) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < side->scored->len; i++)
        g_array_append_vals(values, &(double){figure(side->scored->pdata[i])}, 1);
    return values;
}

static Sides means_of(const ScenarioSide sides[2], Figure *figure) {
    g_autoptr(GArray) base = figures_of(&sides[ARM_BASE], figure), head = figures_of(&sides[ARM_HEAD], figure);
    return (Sides){moments_of((const double *)(void *)base->data, base->len).mean,
                   moments_of((const double *)(void *)head->data, head->len).mean};
}

// At each percentile the geometric mean of the samples, as for the score.
static json_t *latency_of(const ScenarioSide *side) {
    g_autoptr(GArray) curve = curve_new();
    const GArray *first = side->scored->len ? ((const ServiceSample *)side->scored->pdata[0])->load.latency : curve;
    for (guint at = 0; at < first->len; at++) {
        double logs = 0, percentile = curve_at(first, at).x;
        for (guint i = 0; i < side->scored->len; i++)
            logs += log(curve_find(((const ServiceSample *)side->scored->pdata[i])->load.latency, percentile));
        curve_add(curve, percentile, exp(logs / side->scored->len));
    }
    return curve_to_json(curve);
}

static int longest_first(const void *first, const void *second) {
    double a = ((const Point *)first)->y, b = ((const Point *)second)->y;
    return (a < b) - (a > b);
}

static json_t *samples_of(const ScenarioSide *side) {
    json_t *samples = json_array();
    for (guint i = 0; i < side->scored->len; i++) {
        const ServiceSample *sample = side->scored->pdata[i];
        json_t *entry = json_pack("{s:o, s:o, s:o}", "throughput", json_figure(throughput_of(sample)), "cpu",
                                  json_figure(cpu_of(sample)), "seconds", json_figure(sample->load.seconds));
        g_autoptr(GArray) pauses = g_array_copy(sample->pauses);
        g_array_sort(pauses, longest_first);
        g_array_set_size(pauses, MIN(pauses->len, PAUSES_CHARTED));
        if (i < SAMPLES_CHARTED)
            json_object_update_new(entry, json_pack("{s:o, s:o}", "timeline", curve_to_json(sample->load.throughput),
                                                    "pauses", curve_to_json(pauses)));
        json_array_append_new(samples, entry);
    }
    return samples;
}

typedef struct {
    const Metric *base, *head; // the first may be NULL
    double difference;
} MetricPair;

static int most_different_first(const void *first, const void *second) {
    const MetricPair *a = first, *b = second;
    return a->difference != b->difference ? (a->difference < b->difference) - (a->difference > b->difference)
                                          : strcmp(a->head->name, b->head->name);
}

static json_t *chart_metrics(const ScenarioSide sides[2]) {
    json_t *charts = json_array();
    if (sides[ARM_BASE].scored->len == 0 || sides[ARM_HEAD].scored->len == 0)
        return charts;
    const ServiceSample *base = sides[ARM_BASE].scored->pdata[0], *head = sides[ARM_HEAD].scored->pdata[0];
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(MetricPair));
    for (guint i = 0; i < head->metrics->len; i++) {
        MetricPair pair = {.head = head->metrics->pdata[i]};
        for (guint k = 0; k < base->metrics->len && !pair.base; k++)
            if (g_str_equal(((const Metric *)base->metrics->pdata[k])->name, pair.head->name))
                pair.base = base->metrics->pdata[k];
        double before = pair.base ? curve_mean(pair.base->points) : 0, after = curve_mean(pair.head->points);
        pair.difference = fabs(after - before) / (fabs(after) + fabs(before));
        if (isfinite(pair.difference))
            g_array_append_val(pairs, pair);
    }
    g_array_sort(pairs, most_different_first);
    for (guint i = 0; i < MIN(pairs->len, METRICS_CHARTED); i++) {
        const MetricPair *pair = &g_array_index(pairs, MetricPair, i);
        json_array_append_new(charts, json_pack("{s:o, s:b, s:o, s:o}", "name", json_text(pair->head->name), "rate",
                                                pair->head->is_rate, "base",
                                                pair->base ? curve_to_json(pair->base->points) : json_array(), "head",
                                                curve_to_json(pair->head->points)));
    }
    return charts;
}

// A load at a fixed rate hides a dearer request for as long as the host has room for it.
static void look_at_cost(const ScenarioSide sides[2], const CodeDiff *code, const TriageRule *rule,
                         Diagnosis *diagnosis) {
    g_autoptr(GArray) base = figures_of(&sides[ARM_BASE], cpu_of), head = figures_of(&sides[ARM_HEAD], cpu_of);
    Triage cost = triage_stored(rule, (Forks){(const double *)(void *)base->data, base->len, NAN},
                                (Forks){(const double *)(void *)head->data, head->len, NAN});
    if (cost.verdict != VERDICT_REGRESSION || diagnosis->triage.verdict == VERDICT_REGRESSION ||
        json_has_text(diagnosis->benchmark->params, "score", "cpu") || (code && code_identical(code)))
        return;
    g_autoptr(Symbols) symbols = symbols_new(code);
    g_auto(Tally) owners = {symbols, BUCKETS_KEPT, .by_edit = true};
    if (sides_cost_unit(sides[ARM_BASE].side, sides[ARM_HEAD].side, EVENT_CPU))
        tally_add_sides(&owners, sides[ARM_BASE].side, sides[ARM_HEAD].side, EVENT_CPU);
    tally_sort(&owners, true);
    Pool *pool = diagnosis->pool;
    Sides cpu = means_of(sides, cpu_of);
    const Share *top = tally_count(&owners) ? tally_at(&owners, 0) : NULL;
    if (top && (top->amount.head - top->amount.base < 0.4 * (cpu.head - cpu.base) ||
                top->amount.head < 1.5 * top->amount.base))
        top = NULL;
    const char *more = phrase(pool, "%s more CPU, which the score does not show", phrase_percent(pool, cost.slowdown));
    Cause *cause =
        conclusion_add_concern(diagnosis, CATEGORY_REQUEST_COST, top, phrase(pool, "makes a request take %s", more),
                               phrase(pool, "A request takes %s", more));
    cause->fix = "Head has less room for more load. With `score: cpu`, this is diagnosed and proved.";
    cause_add_evidence(cause,
                       phrase(pool, "The services' CPU time went from %s to %s; the change lies between %s and %s.",
                              phrase_amount(pool, cpu.base, "ns/op"), phrase_amount(pool, cpu.head, "ns/op"),
                              phrase_change(pool, cost.low), phrase_change(pool, cost.high)));
}

static void add_notes(const ScenarioSide sides[2], Diagnosis *diagnosis) {
    const ServiceSample *first = sides[ARM_BASE].scored->len ? sides[ARM_BASE].scored->pdata[0] : NULL;
    if (first && isnan(first->load.errors))
        g_ptr_array_add(diagnosis->notes, "The load does not say how many requests failed, so a quick failure would "
                                          "count as speed. End its output with {\"operations\": N, \"errors\": N}.");
    for (guint i = 0; first && i < first->lent->len; i++)
        g_ptr_array_add(diagnosis->notes, (char *)phrase(diagnosis->pool, "Base ran with head's %s.",
                                                         phrase_name(diagnosis->pool, first->lent->pdata[i])));
}

json_t *scenario_conclude(const ScenarioSide sides[2], const CodeDiff *code, const TriageRule *rule,
                          Diagnosis *diagnosis) {
    add_notes(sides, diagnosis);
    look_at_cost(sides, code, rule, diagnosis);
    json_t *scenario =
        json_pack("{s:o, s:o, s:o, s:o}", "throughput", conclusion_sides(NULL, means_of(sides, throughput_of)), "cpu",
                  conclusion_sides(NULL, means_of(sides, cpu_of)), "failed",
                  conclusion_sides(NULL, means_of(sides, failed_share)), "paused",
                  conclusion_sides(NULL, means_of(sides, paused_share)));
    json_object_update_new(scenario, json_pack("{s:{s:o, s:o}, s:{s:o, s:o}, s:o, s:o, s:o}", "latency", "base",
                                               latency_of(&sides[ARM_BASE]), "head", latency_of(&sides[ARM_HEAD]),
                                               "samples", "base", samples_of(&sides[ARM_BASE]), "head",
                                               samples_of(&sides[ARM_HEAD]), "metrics", chart_metrics(sides), "waiting",
                                               waiting_rank(sides[ARM_BASE].side, sides[ARM_HEAD].side, code), "memory",
                                               memory_compare(sides, code, diagnosis)));
    return scenario;
}

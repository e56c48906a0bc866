#include "analysis/report/outline.h"
#include "analysis/report/render.h"
#include "analysis/text/plain.h"

#include <math.h>

// One family of gauges. Its header is written with its first sample.
typedef struct {
    GString *text;
    const char *name, *help;
    bool begun;
} Gauge;

static void gauge_set(Gauge *gauge, const char *labels, double value) {
    if (!isfinite(value))
        return;
    if (!gauge->begun)
        g_string_append_printf(gauge->text, "# HELP jmhwhy_%s %s\n# TYPE jmhwhy_%s gauge\n", gauge->name, gauge->help,
                               gauge->name);
    gauge->begun = true;
    g_string_append_printf(gauge->text, "jmhwhy_%s%s%s%s %.12g\n", gauge->name, *labels ? "{" : "", labels,
                           *labels ? "}" : "", value);
}

// `labels` with one more, unless its value is NULL.
static const char *labelled(Pool *pool, const char *labels, const char *name, const char *value) {
    if (!value)
        return labels;
    g_autofree char *plain = plain_text(value); // the file is also printed, and shown in logs
    g_autoptr(GString) escaped = g_string_new(plain);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    return phrase_join(pool, labels, ",", phrase(pool, "%s=\"%s\"", name, escaped->str));
}

static void write_run(GString *text, const Outline *outline) {
    Pool *pool = outline->pool;
    const json_t *run = outline->run, *cost = json_object_get(run, "cost");
    const char *labels = labelled(pool, "", "status", json_get_text(outline->report, "status"));
    labels = labelled(pool, labels, "run", json_get_text(run, "id"));
    labels = labelled(pool, labels, "repository", json_get_text(run, "repository"));
    labels = labelled(pool, labels, "base", json_get_text(json_object_get(outline->report, "base"), "commit"));
    labels = labelled(pool, labels, "head", json_get_text(json_object_get(outline->report, "head"), "commit"));
    gauge_set(&(Gauge){text, "run_info", "The run that these figures come from.", false}, labels, 1);
    gauge_set(&(Gauge){text, "run_complete", "1 if the run did all its work.", false}, "", !*outline_stopped(outline));

    const char *started = json_get_text(run, "started");
    g_autoptr(GDateTime) start = started ? g_date_time_new_from_iso8601(started, NULL) : NULL;
    gauge_set(&(Gauge){text, "run_start_time_seconds", "When the run began, in Unix time.", false}, "",
              start ? (double)g_date_time_to_unix(start) : NAN);
    gauge_set(&(Gauge){text, "run_duration_seconds", "How long the run took.", false}, "",
              json_get_figure(run, "seconds"));
    gauge_set(&(Gauge){text, "run_retries", "Calls and connections that were tried again.", false}, "",
              json_get_figure(run, "retries"));
    gauge_set(&(Gauge){text, "run_cost", "What the rented server cost.", false},
              labelled(pool, "", "currency", json_get_text(cost, "currency")), json_get_figure(cost, "amount"));
}

// A resumed or merged run has taken some steps more than once, and a series may stand only once.
static void write_steps(GString *text, const Outline *outline) {
    g_autoptr(json_t) totals = json_object();
    size_t i;
    json_t *step, *total;
    json_array_foreach(json_object_get(outline->run, "steps"), i, step) {
        const char *name = json_get_text(step, "name");
        if (name)
            json_object_set_new(
                totals, name,
                json_figure(json_number_value(json_object_get(totals, name)) + json_get_figure(step, "seconds")));
    }
    Gauge gauge = {text, "step_duration_seconds", "How long each step took.", false};
    const char *name;
    json_object_foreach(totals, name, total)
        gauge_set(&gauge, labelled(outline->pool, "", "step", name), json_get_figure(totals, name));
}

static const char *labels_of(Pool *pool, const json_t *benchmark) {
    const json_t *params = json_object_get(benchmark, "params");
    const char *labels = labelled(pool, "", "benchmark", json_get_text(benchmark, "name"));
    labels = labelled(pool, labels, "mode", json_get_text(benchmark, "mode"));
    return labelled(pool, labels, "params", json_object_size(params) ? phrase_params(pool, params, G_MAXLONG) : NULL);
}

static void write_benchmarks(GString *text, const Outline *outline) {
    Pool *pool = outline->pool;
    Gauge verdicts = {text, "benchmarks", "Benchmarks by verdict.", false};
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++)
        gauge_set(&verdicts, labelled(pool, "", "verdict", finding_verdict_key(kind)), (double)outline->of_kind[kind]);

    Gauge slowdowns = {text, "benchmark_slowdown_ratio", "Growth in time per operation from base to head.", false};
    for (const Finding *finding = outline->findings; finding < outline->findings + outline->count; finding++)
        gauge_set(&slowdowns,
                  labelled(pool, labels_of(pool, finding->benchmark), "verdict", finding_verdict_key(finding->kind)),
                  json_get_figure(finding->benchmark, "slowdown"));

    size_t forks = 0, disturbed = 0, i;
    const json_t *fork;
    for (const Finding *finding = outline->findings; finding < outline->findings + outline->count; finding++)
        json_array_foreach(json_object_get(finding->benchmark, "forks"), i, fork) {
            forks++;
            disturbed += json_get_flag(fork, "disturbed");
        }
    gauge_set(&(Gauge){text, "forks", "JVM forks that were measured.", false}, "", (double)forks);
    gauge_set(&(Gauge){text, "forks_disturbed", "Forks during which the host was busy with other work.", false}, "",
              (double)disturbed);
}

// Writes what one side of a scenario has for a family.
typedef void WriteSide(Gauge *, Pool *, const char *labels, const json_t *figure, double factor);

static void write_figure(Gauge *gauge, G_GNUC_UNUSED Pool *pool, const char *labels, const json_t *figure,
                         double factor) {
    gauge_set(gauge, labels, json_is_number(figure) ? json_number_value(figure) * factor : NAN);
}

static void write_curve(Gauge *gauge, Pool *pool, const char *labels, const json_t *curve, double factor) {
    for (size_t i = 0; i < json_array_size(curve); i++) {
        const json_t *point = json_array_get(curve, i);
        const char *percentile = phrase(pool, "%g", json_number_value(json_array_get(point, 0)));
        write_figure(gauge, pool, labelled(pool, labels, "percentile", percentile), json_array_get(point, 1), factor);
    }
}

static void write_scenarios(GString *text, const Outline *outline) {
    static const struct {
        const char *key, *inner, *name, *help;
        double factor;
        WriteSide *write;
    } FAMILIES[] = {
        {"throughput", NULL, "scenario_requests_per_second", "Requests that did not fail.", 1, write_figure},
        {"latency", NULL, "scenario_latency_seconds", "Latency by percentile.", 1e-9, write_curve},
        {"cpu", NULL, "scenario_request_cpu_seconds", "The services' CPU time for a request.", 1e-9, write_figure},
        {"failed", NULL, "scenario_failed_ratio", "The share of requests that failed.", 1, write_figure},
        {"paused", NULL, "scenario_gc_pause_ratio", "The share of the time in the collector's pauses.", 1,
         write_figure},
        {"memory", "live", "scenario_live_heap_bytes", "The live heap at the end of the load.", 1, write_figure},
    };
    Pool *pool = outline->pool;
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++) {
        Gauge gauge = {text, FAMILIES[i].name, FAMILIES[i].help, false};
        for (const Finding *finding = outline->findings; finding < outline->findings + outline->count; finding++) {
            json_t *sides = json_object_get(json_object_get(finding->benchmark, "scenario"), FAMILIES[i].key), *figure;
            const char *labels = labelled(pool, "", "scenario", json_get_text(finding->benchmark, "name")), *side;
            sides = FAMILIES[i].inner ? json_object_get(sides, FAMILIES[i].inner) : sides;
            json_object_foreach(sides, side, figure)
                FAMILIES[i].write(&gauge, pool, labelled(pool, labels, "side", side), figure, FAMILIES[i].factor);
        }
    }
}

char *report_metrics(const json_t *report) {
    g_autoptr(Outline) outline = outline_new(report);
    GString *text = g_string_new(NULL);
    write_run(text, outline);
    write_steps(text, outline);
    write_benchmarks(text, outline);
    write_scenarios(text, outline);
    return g_string_free(text, FALSE);
}

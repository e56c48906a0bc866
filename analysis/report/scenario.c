#include "analysis/report/scenario.h"

#include <math.h>

enum { FRAMES_SHOWN = 5, IDLE_FRAMES_NAMED = 3 };

static void add_row(const Writer *w, GPtrArray *cells, const char *label, double base, double head, const char *unit) {
    if (!(base > 0) && !(head > 0))
        return;
    const char *texts[] = {label, phrase_amount(w->pool, base, unit), phrase_amount(w->pool, head, unit),
                           base > 0 ? phrase_change(w->pool, head / base - 1) : ""};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_ptr_array_add(cells, (char *)document_say(w->doc, texts[i]));
}

static void add_sides(const Writer *w, GPtrArray *cells, const char *label, const json_t *sides, const char *unit) {
    add_row(w, cells, label, json_get_figure(sides, "base"), json_get_figure(sides, "head"), unit);
}

static void write_table(const Writer *w, const char *title, const GPtrArray *cells) {
    const Column columns[] = {{title, false}, {"Base", true}, {"Head", true}, {"Change", true}};
    document_table(w->doc, columns, G_N_ELEMENTS(columns), cells);
}

static double latency_at(const json_t *scenario, const char *side, double percentile) {
    const json_t *curve = json_object_get(json_object_get(scenario, "latency"), side);
    for (size_t i = 0; i < json_array_size(curve); i++)
        if (fabs(json_number_value(json_array_get(json_array_get(curve, i), 0)) - percentile) < 1e-6)
            return json_number_value(json_array_get(json_array_get(curve, i), 1));
    return NAN;
}

void scenario_write_figures(const Writer *w, const json_t *benchmark) {
    static const double PERCENTILES[] = {50, 99, 99.9};
    const json_t *scenario = json_object_get(benchmark, "scenario");
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    add_sides(w, cells, "Throughput", json_object_get(scenario, "throughput"), "ops/s");
    for (size_t i = 0; i < G_N_ELEMENTS(PERCENTILES); i++)
        add_row(w, cells, phrase(w->pool, "Latency, p%g", PERCENTILES[i]), latency_at(scenario, "base", PERCENTILES[i]),
                latency_at(scenario, "head", PERCENTILES[i]), "ns");
    add_sides(w, cells, "CPU for a request", json_object_get(scenario, "cpu"), "ns");
    add_sides(w, cells, "Failed requests", json_object_get(scenario, "failed"), "share");
    add_sides(w, cells, "Time in GC pauses", json_object_get(scenario, "paused"), "share");
    add_sides(w, cells, "Live heap", json_object_get(json_object_get(scenario, "memory"), "live"), "B");
    write_table(w, "Under load", cells);
}

void scenario_write_waiting(const Writer *w, const json_t *benchmark) {
    const json_t *waiting = json_object_get(json_object_get(benchmark, "scenario"), "waiting");
    const json_t *frames = json_object_get(waiting, "frames"), *idle = json_object_get(waiting, "idle");
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (size_t i = 0; i < MIN(json_array_size(frames), FRAMES_SHOWN); i++) {
        const json_t *frame = json_array_get(frames, i);
        add_sides(w, cells, phrase_method(w->pool, json_get_text(frame, "name")), frame, "ns/op");
    }
    write_table(w, "Blocked in", cells);
    double resting = json_get_figure(json_object_get(waiting, "idle_threads"), "head");
    double blocked = json_get_figure(json_object_get(waiting, "blocked_threads"), "head");
    const char *places = "";
    for (size_t i = 0; i < MIN(json_array_size(idle), IDLE_FRAMES_NAMED); i++)
        places =
            phrase_join(w->pool, places, ", ", phrase_method(w->pool, json_get_text(json_array_get(idle, i), "name")));
    if (resting > 0)
        document_paragraph(
            w->doc,
            document_say(
                w->doc,
                phrase(
                    w->pool, "Left out: %s threads that wait for work, which is %s of head's waiting; most are in %s.",
                    phrase_number(w->pool, resting), phrase_percent(w->pool, resting / (resting + blocked)), places)));
}

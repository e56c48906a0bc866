#include "remote/scenario/reading.h"

#include "analysis/jmh/result.h"
#include "analysis/scenario/merge.h"
#include "analysis/scenario/scrapes.h"
#include "analysis/stacks/pprof.h"
#include "analysis/text/phrase.h"
#include "analysis/text/plain.h"
#include "analysis/text/text.h"
#include "remote/scenario/plan.h"
#include "remote/secrets.h"
#include "remote/workspace/entries.h"
#include "remote/workspace/fork_files.h"
#include "remote/workspace/state.h"

#include <math.h>
#include <string.h>

enum { LOCK_NANOSECONDS = 100000 }; // of waiting, to a count

SampleReading reading_new(const SampleOrder *order, GHashTable *files) {
    SampleReading reading = {order, files, .sample = service_sample_new(), .kept = entries_new(),
                             .stacks = g_string_new(NULL)};
    reading.facts = reading_text(&reading, "facts", "");
    return reading;
}

void reading_clear(SampleReading *reading) {
    g_hash_table_unref(reading->files);
    g_hash_table_unref(reading->kept);
    g_free(reading->facts);
    service_sample_free(reading->sample);
    g_string_free(reading->stacks, TRUE);
}

char *reading_text(const SampleReading *reading, const char *kind, const char *name) {
    g_autofree char *path = g_strconcat(kind, name, NULL);
    GBytes *bytes = g_hash_table_lookup(reading->files, path);
    return bytes && g_bytes_get_size(bytes) ? text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
                                            : g_strdup("");
}

static void add_log(const SampleReading *reading, GString *logs, const char *kind, const char *name) {
    g_autofree char *text = g_strchomp(reading_text(reading, kind, name));
    if (*text)
        g_string_append_printf(logs, "\n== %s%s\n%s\n", kind + strlen("log-"), name, text);
}

char *reading_logs(const SampleReading *reading) {
    g_autofree char *own = reading_text(reading, "log", "");
    GString *logs = g_string_new(own);
    const GPtrArray *services = reading->order->scenario->services;
    for (guint i = 0; i < services->len; i++)
        add_log(reading, logs, "log-service-", ((const Service *)services->pdata[i])->name);
    for (const char *const *name = WORDS("warmup", "warmup-errors", "measure", "measure-errors"); *name; name++)
        add_log(reading, logs, "log-", *name);
    return g_string_free(logs, FALSE);
}

// The number in that column of a fact, from 0; NaN if there is none.
static double column(const char *fact, guint index) {
    g_auto(GStrv) words = g_strsplit(fact ? fact : "", " ", -1);
    return index < g_strv_length(words) ? g_ascii_strtod(g_strdelimit(words[index], ",", '.'), NULL) : NAN;
}

static double fact_column(const SampleReading *reading, const char *key, guint index) {
    g_autofree char *fact = reply_value(reading->facts, key);
    return column(fact, index);
}

double reading_seconds(const SampleReading *reading) {
    return (fact_column(reading, "after", 1) - fact_column(reading, "before", 1)) / 1e9;
}

double reading_outside_cpu(const SampleReading *reading) {
    return fmax(fact_column(reading, "outsiders", 0) - fact_column(reading, "outsiders", 2), 0);
}

// Neither timer keeps to the interval that is asked for. So CPU samples share the time that the JVM really used, and by
// the wall clock a thread that was there throughout has the whole window.
static double worth_of_a_count(const SampleReading *reading, const char *stacks, const char *jvm) {
    enum { CPU_BEFORE = 2, CLOCK_BEFORE, CPU_AFTER, CLOCK_AFTER };
    const char *event = reading->order->fork->event;
    double total = 0, of_a_thread = 0;
    merge_count(stacks, &total, &of_a_thread);
    if (g_strcmp0(event, "cpu") == 0)
        return (column(jvm, CPU_AFTER) - column(jvm, CPU_BEFORE)) / total;
    if (g_strcmp0(event, "wall") == 0)
        return (column(jvm, CLOCK_AFTER) - column(jvm, CLOCK_BEFORE)) / of_a_thread;
    return reading->order->memory ? ALLOCATION_BYTES : 1;
}

// The fact has the process, its service, its CPU time and the clock before and after, and its uptime before.
static void take_jvm(SampleReading *reading, const char *jvm, MergedStacks *merged) {
    enum { UPTIME = 6 };
    g_auto(GStrv) words = g_strsplit(jvm, " ", 3);
    if (g_strv_length(words) < 3)
        return;
    g_autofree char *stacks = reading_text(reading, "stacks-", words[0]), *log = reading_text(reading, "gc-", words[0]);
    g_autofree char *classes = reading_text(reading, "classes-", words[0]);
    merge_add_text(merged, stacks, worth_of_a_count(reading, stacks, jvm),
                   reading->order->scenario->services->len > 1 ? words[1] : NULL);
    service_sample_add_pauses(reading->sample, log, column(jvm, UPTIME), reading_seconds(reading));
    service_sample_add_classes(reading->sample, words[1], classes);
}

static void take_pprof(SampleReading *reading, const Service *service, MergedStacks *merged, GError **err) {
    g_autofree char *name = g_strconcat("pprof-", service->name, NULL);
    GBytes *bytes = g_hash_table_lookup(reading->files, name);
    const char *event = reading->order->fork->event;
    g_autoptr(Pprof) pprof =
        bytes && event ? pprof_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), err) : NULL;
    g_autoptr(Profile) profile = pprof ? pprof_profile(pprof, event, err) : NULL;
    if (!profile)
        return;
    merge_add_profile(merged, profile, service->name);
    g_hash_table_insert(reading->kept, g_strdup_printf(SAMPLE_FILES "/%s-%s.pprof", service->name, event),
                        g_bytes_ref(bytes));
}

static void take_metrics(SampleReading *reading, const Supervisor *supervisor) {
    const Scenario *scenario = reading->order->scenario;
    g_autofree char *labels =
        g_strdup_printf("jmhwhy_scenario=\"%s\",jmhwhy_side=\"%s\"", scenario->name, reading->order->fork->tree->name);
    g_autoptr(Scrapes) scrapes = scrapes_new(labels);
    size_t figures = 0;
    for (guint i = 0; i < scenario->services->len; i++) {
        const Service *service = scenario->services->pdata[i];
        g_autofree char *text = reading_text(reading, "metrics-", service->name), *hidden = secrets_hide(text);
        size_t count = scrapes_add(scrapes, service->name, hidden);
        if (service->metrics && count == 0)
            supervisor_notice(supervisor, NOTICE_WARNING,
                              "`metrics` of the service `%s` gave no figures in Prometheus's text format.",
                              service->name);
        figures += count;
    }
    if (figures == 0)
        return;
    scrapes_chart(scrapes, fact_column(reading, "started", 0), reading->sample);
    g_autofree char *text = scrapes_to_openmetrics(scrapes);
    g_hash_table_insert(reading->kept, g_strdup(SAMPLE_FILES "/metrics.om"), g_bytes_new(text, strlen(text)));
}

void reading_take_services(SampleReading *reading, const Supervisor *supervisor) {
    const char *event = reading->order->fork->event;
    MergedStacks merged = {reading->stacks, reading->order->memory           ? 1
                                            : g_strcmp0(event, "alloc") == 0 ? ALLOCATION_BYTES
                                            : g_strcmp0(event, "lock") == 0  ? LOCK_NANOSECONDS
                                                                             : 0};
    g_auto(GStrv) jvms = reply_values(reading->facts, "jvm"), lent = reply_values(reading->facts, "lent");
    for (char **jvm = jvms; *jvm; jvm++)
        take_jvm(reading, *jvm, &merged);
    g_auto(GStrv) unreached = reply_values(reading->facts, "unreached");
    for (char **name = unreached; *name; name++)
        supervisor_notice(supervisor, NOTICE_WARNING,
                          "A JVM of the service `%s` could not be reached, and is not in the profiles. Only its own "
                          "user or root can attach to it.",
                          *name);
    for (char **path = lent; *path; path++)
        g_ptr_array_add(reading->sample->lent, plain_text(*path));
    const GPtrArray *services = reading->order->scenario->services;
    for (guint i = 0; i < services->len; i++) {
        g_autoptr(GError) problem = NULL;
        take_pprof(reading, services->pdata[i], &merged, &problem);
        if (problem)
            supervisor_notice(supervisor, NOTICE_WARNING, "The profile of the service `%s` is left out: %s",
                              ((const Service *)services->pdata[i])->name, problem->message);
    }
    reading->worth = merged.worth;
    reading->sample->cpu = fact_column(reading, "after", 0) - fact_column(reading, "before", 0);
    take_metrics(reading, supervisor);
}

static char *why_no_score(const Scenario *scenario, const ServiceSample *sample, double score) {
    const LoadResult *load = &sample->load;
    g_autoptr(GStringChunk) pool = g_string_chunk_new(64);
    if (isnan(load->operations))
        return g_strdup(
            "the load printed no summary of wrk or k6 and no last line like {\"operations\": N, \"errors\": N}, "
            "and left no log at $JMHWHY_LATENCY");
    if (load->errors > scenario_error_limit(scenario) * load->operations)
        return g_strdup_printf(
            "%s of %s requests failed, which is over `max_errors` (%g%%), so its speed means nothing",
            phrase_number(pool, load->errors), phrase_number(pool, load->operations),
            100 * scenario_error_limit(scenario));
    if (service_sample_served(sample) == 0)
        return g_strdup("the load completed no request");
    if (score > 0 && isfinite(score))
        return NULL;
    return scenario->score == SCORE_CPU
               ? g_strdup("its services used no CPU time that could be seen; for a container, give `pids`")
               : g_strdup_printf(
                     "the load gave no %s; wrk needs --latency and has none above p99, so for more write an "
                     "HdrHistogram log to $JMHWHY_LATENCY",
                     SCORE_NAMES[scenario->score]);
}

static json_t *metric_to_json(double score, const char *unit) {
    return json_pack("{s:o, s:s}", "score", json_figure(score), "scoreUnit", unit);
}

char *reading_score(const SampleReading *reading, GError **err) {
    const Scenario *scenario = reading->order->scenario;
    const ServiceSample *sample = reading->sample;
    double served = service_sample_served(sample), rate = served / sample->load.seconds;
    double score = scenario->score == SCORE_THROUGHPUT ? rate
                   : scenario->score == SCORE_CPU      ? sample->cpu / served
                                                  : curve_find(sample->load.latency, scenario_percentile(scenario));
    g_autofree char *fault = why_no_score(scenario, sample, score);
    if (fault) {
        g_set_error_literal(err, REMOTE_ERROR, REMOTE_ERROR_SCENARIO, fault);
        return NULL;
    }
    const char *unit = scenario->score == SCORE_THROUGHPUT ? "ops/s" : scenario->score == SCORE_CPU ? "ns/op" : "ns";
    const Benchmark *benchmark = reading->order->fork->benchmark;
    g_autoptr(json_t) results = json_pack(
        "[{s:s, s:s, s:O, s:o, s:{s:o, s:o}}]", "benchmark", benchmark->name, "mode", jmh_mode_name(benchmark->mode),
        "params", benchmark->params, "primaryMetric", metric_to_json(score, unit), "secondaryMetrics",
        SCENARIO_REQUEST_RATE, metric_to_json(rate, "ops/s"), SCENARIO_SAMPLE_COST,
        metric_to_json(reading->worth > 0 ? reading->worth / served : NAN,
                       g_strcmp0(reading->order->fork->event, "alloc") == 0 ? "B/op" : "ns/op"));
    return json_format(results, true);
}

#include "analysis/report/report_json.h"

#include "analysis/bytecode/code.h"
#include "analysis/report/benchmark_json.h"
#include "analysis/text/plain.h"

enum { REPORT_SCHEMA = 1 };

void ending_to_json(Ending ending, json_t *object) {
    g_autofree char *message = ending.message ? plain_text(ending.message) : NULL;
    json_object_set_new(object, "status", json_text(ending.status));
    json_object_set_new(object, "error",
                        ending.message
                            ? json_pack("{s:o, s:o}", "message", json_text(message), "hint", json_text(ending.hint))
                            : json_null());
}

json_t *price_to_json(Price price) {
    if (!price.currency)
        return json_null();
    return json_pack("{s:o, s:o}", "amount", json_figure(price.amount), "currency", json_text(price.currency));
}

json_t *host_summary_to_json(const HostSummary *host) {
    if (!host->target)
        return json_null();
    return json_pack("{s:o, s:o, s:o, s:i, s:o, s:o, s:o*}", "target", json_text(host->target), "description",
                     json_text(host->description), "cpu", json_text(host->cpu), "cores", host->cores, "jdk",
                     json_text(host->jdk), "profiler", json_text(host->profiler), "jmh",
                     host->jmh ? json_text(host->jmh) : NULL);
}

static json_t *run_to_json(const RunFacts *run) {
    json_t *missing = json_array(), *steps = json_array();
    for (guint i = 0; i < run->missing_shards->len; i++)
        json_array_append_new(missing, json_integer(g_array_index(run->missing_shards, int, i)));
    for (guint i = 0; i < run->steps->len; i++) {
        const StepTime *step = &g_array_index(run->steps, StepTime, i);
        json_array_append_new(
            steps, json_pack("{s:o, s:o}", "name", json_text(step->name), "seconds", json_figure(step->seconds)));
    }
    json_t *logs = json_array();
    for (char **log = run->logs; log && *log; log++)
        json_array_append_new(logs, json_text(*log));
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc((gint64)run->started);
    g_autofree char *started = start ? g_date_time_format_iso8601(start) : NULL;
    return json_pack("{s:s, s:o?, s:o?, s:o, s:b, s:o, s:o, s:o, s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "version",
                     JMHWHY_VERSION, "pr", run->pr ? json_integer(run->pr) : NULL, "shard",
                     run->shards ? json_pack("{s:i, s:i}", "index", run->shard, "count", run->shards) : NULL,
                     "missing_shards", missing, "dirty", run->dirty, "started", json_text(started), "seconds",
                     json_figure(run->seconds), "cost", price_to_json(run->cost), "retries", run->retries, "steps",
                     steps, "id", json_text(run->id), "command", json_text(run->command), "repository",
                     json_text(run->repository), "repository_url", json_text(run->repository_url), "selection",
                     json_text(run->selection), "logs", logs);
}

static json_t *heat_maps_to_json(const GArray *maps) {
    json_t *array = json_array();
    for (guint i = 0; i < maps->len; i++) {
        const HeatMap *map = &g_array_index(maps, HeatMap, i);
        json_array_append_new(array, json_pack("{s:s, s:o, s:o}", "side", arm_name(map->side), "recording",
                                               json_text(map->recording), "file", json_text(map->file)));
    }
    return array;
}

static void add_findings(json_t *object, const Report *report) {
    json_t *benchmarks = json_array();
    for (guint i = 0; i < report->benchmarks->len; i++)
        json_array_append_new(benchmarks, benchmark_report_to_json(report->benchmarks->pdata[i]));
    json_object_set_new(object, "benchmarks", benchmarks);
    json_t *changes = report->code ? code_to_json(report->code) : json_array(), *change;
    size_t i;
    json_array_foreach(changes, i, change)
        if (g_hash_table_contains(report->sampled, json_get_text(change, "name")))
            json_object_set_new(change, "sampled", json_true());
    json_object_set_new(object, "bytecode", changes);
}

static void add_commits(json_t *object, const Report *report) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++)
        json_object_set_new(object, arm_name(side), json_pack("{s:o}", "commit", json_text(report->commits[side])));
}

// Uncommitted edits are measured as a commit, which the user's repository does not show.
static void forget_commit(json_t *object, const char *commit) {
    size_t i, n;
    json_t *benchmark, *cause;
    json_array_foreach(json_object_get(object, "benchmarks"), i, benchmark)
        json_array_foreach(json_object_get(benchmark, "causes"), n, cause)
            if (json_has_text(cause, "commit", commit))
                json_object_set_new(cause, "commit", json_null());
}

static void write_run(json_t *object, const Report *report) {
    ending_to_json(report->ending, object);
    add_commits(object, report);
    json_object_set_new(object, "run", run_to_json(&report->run));
    json_object_set_new(object, "host", host_summary_to_json(&report->host));
    add_findings(object, report);
    if (report->run.dirty && report->commits[ARM_HEAD])
        forget_commit(object, report->commits[ARM_HEAD]);
    json_object_set_new(object, "earlier", earlier_list_to_json(report->earlier));
    json_object_set_new(object, "notes", json_texts(report->notes));
    json_object_set_new(object, "warnings", json_texts(report->warnings));
    json_object_set_new(object, "review", json_texts(report->advice));
}

static void write_comparison_of_files(json_t *object, const Report *report) {
    json_object_set_new(object, "status", json_text(report->ending.status));
    add_commits(object, report);
    json_object_set_new(object, "review", json_texts(report->advice));
    add_findings(object, report);
    json_object_set_new(object, "warnings", json_texts(report->warnings));
    if (report->notes->len > 0)
        json_object_set_new(object, "notes", json_texts(report->notes));
    if (report->heat_maps)
        json_object_set_new(object, "heat_maps", heat_maps_to_json(report->heat_maps));
}

json_t *report_to_json(const Report *report) {
    json_t *object = json_pack("{s:i}", "schema", REPORT_SCHEMA);
    if (report->run.id)
        write_run(object, report);
    else
        write_comparison_of_files(object, report);
    return object;
}

json_t *report_graphs_to_json(const Report *report) {
    json_t *graphs = json_array();
    for (guint i = 0; i < report->benchmarks->len; i++) {
        json_t *graph = ((const BenchmarkReport *)report->benchmarks->pdata[i])->graph;
        json_array_append(graphs, graph ? graph : json_null());
    }
    return graphs;
}

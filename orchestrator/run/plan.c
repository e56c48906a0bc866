#include "orchestrator/run/plan.h"

#include "orchestrator/run/choose.h"
#include "orchestrator/run/memory.h"
#include "orchestrator/run/timing.h"

#include <math.h>

// In seconds.
typedef struct {
    double least, most;
} Span;

// What cannot be known before it is done.
static const Span RENTING = {30, 300}, BUILDING = {0, 900}, FETCHING_DATA = {0, 600}, STARTING_A_FORK = {0.2, 3};
// Without annotations, JMH warms up for 5 x 10 s and measures as long; a scoring fork measures for 10 s.
static const double DEFAULT_SCORING = 60, DEFAULT_PROFILED = 100;

static Span add(Span a, Span b) {
    return (Span){a.least + b.least, a.most + b.most};
}

static json_t *span_to_json(Span span) {
    return json_pack("{s:o, s:o}", "least", json_figure(span.least), "most", json_figure(span.most));
}

static Span setup_time(const Request *request) {
    Span span = add((Span){BUILDING.least, fmin(BUILDING.most, request->config->limits.build)},
                    request_rents(request) ? RENTING : (Span){0});
    if (request->config->data->len > 0)
        span = add(span, FETCHING_DATA);
    if (request->config->preload.match)
        span.most += (request->config->preload.parallel ? 1 : 2) * request->config->preload.timeout;
    return span;
}

static Span forks_time(ForkCount least, ForkCount most, double scoring, double profiled) {
    return (Span){least.scoring * (STARTING_A_FORK.least + (isnan(scoring) ? 0 : scoring)),
                  most.scoring * (STARTING_A_FORK.most + (isnan(scoring) ? DEFAULT_SCORING : scoring)) +
                      most.profiled * (STARTING_A_FORK.most + (isnan(profiled) ? DEFAULT_PROFILED : profiled))};
}

// Adds the row's own times to its entry, and its share of proof to `proof`.
static Span time_row(const Request *request, const Row *row, json_t *entry, const GPtrArray *cases, double *proof) {
    if (row->reason)
        return (Span){0};
    const Benchmark *benchmark = row->benchmark;
    const BenchCase *bench = cases ? benchlist_find(cases, benchmark) : NULL;
    double scoring = timing_of(request->config, benchmark->name, bench, true).seconds;
    double profiled = timing_of(request->config, benchmark->name, bench, false).seconds;
    ForkCount least = timing_least_forks(request->config);
    Span span = forks_time(least, timing_most_forks(request->config, request_proves(request)), scoring, profiled);
    *proof += span.most - forks_time(least, timing_most_forks(request->config, false), scoring, profiled).most;
    json_object_del(entry, "folder");
    json_object_update_new(
        entry, json_pack("{s:o, s:o}", "fork_seconds", json_figure(scoring), "seconds", span_to_json(span)));
    return span;
}

// The benchmarks share it, so it is in no row's own time.
static double further_triage(const Request *request, const GPtrArray *rows, const GPtrArray *cases) {
    double round_seconds = 0;
    size_t count = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row->reason)
            continue;
        const BenchCase *bench = cases ? benchlist_find(cases, row->benchmark) : NULL;
        double scoring = timing_of(request->config, row->benchmark->name, bench, true).seconds;
        round_seconds += forks_time((ForkCount){0}, (ForkCount){.scoring = 2}, scoring, 0).most;
        count++;
    }
    return timing_further_triage(request->config, request_triage_time(request), round_seconds, count);
}

static json_t *cost_of(const Request *request, const Lease *lease, Span seconds, int servers) {
    if (!lease)
        return json_null();
    double limit = request_max_cost(request) > 0 ? request_max_cost(request) : INFINITY;
    json_t *cost = span_to_json((Span){servers * fmin(lease_estimate(lease, seconds.least), limit),
                                       servers * fmin(lease_estimate(lease, seconds.most), limit)});
    json_object_set_new(cost, "currency", json_text(lease_currency(lease)));
    return cost;
}

// Without a token there is still a plan, only no price.
static Lease *look_up_price(const Request *request, Control *control, json_t *unknown) {
    g_autoptr(GError) problem = NULL;
    Lease *lease = request_rents(request) ? lease_prepare(request->config, &control->supervisor, &problem) : NULL;
    if (problem)
        json_array_append_new(unknown, json_textf("The price: %s.", problem->message));
    return lease;
}

static void list_unknowns(const Request *request, const char *listed_at, json_t *unknown) {
    if (!listed_at && !request->rows)
        json_array_append_new(unknown, json_string("Which benchmarks match: this repository has not been built by "
                                                   "jmhwhy yet, so the times below count none."));
    else if (!listed_at)
        json_array_append_new(unknown, json_string("The rows' classes, parameters and annotations: this repository has "
                                                   "not been built by jmhwhy yet. JMH's defaults stand in."));
    else if (!g_str_equal(listed_at, request->commits[ARM_HEAD]))
        json_array_append_new(unknown, json_textf("Whether the benchmarks have changed since %.10s, whose list this "
                                                  "plan uses.",
                                                  listed_at));
    json_array_append_new(unknown, json_textf("How long the build%s and the benchmarks' own set-up take.",
                                              request->config->preload.match ? ", the pre-load" : ""));
}

static json_t *remarks_so_far(const Control *control) {
    json_t *texts = json_array();
    for (guint i = 0; i < control->early->len; i++)
        json_array_append_new(texts, json_text(g_array_index(control->early, Remark, i).text));
    return texts;
}

json_t *plan_make(const Request *request, Control *control, GError **err) {
    g_autofree char *listed_at = NULL;
    g_autoptr(GPtrArray) cases = memory_load(request->repo, &listed_at);
    bool current = cases && g_str_equal(listed_at, request->commits[ARM_HEAD]);
    g_autoptr(GPtrArray) rows = choose_benchmarks(request, control, NULL, cases, current ? err : NULL);
    if (!rows && current)
        return NULL;
    if (!rows) { // the list is of another commit, and may lack what is asked for
        g_clear_pointer(&cases, g_ptr_array_unref);
        rows = choose_benchmarks(request, control, NULL, NULL, NULL);
    }
    choose_shard(request, rows, cases);
    json_t *benchmarks = rows_to_json(rows), *unknown = json_array();
    bool idle = request_is_idle(request);
    Span setup = idle ? (Span){0} : setup_time(request), total = setup;
    double proof = 0, limit = request_max_time(request);
    for (guint i = 0; i < rows->len; i++)
        total = add(total, time_row(request, rows->pdata[i], json_array_get(benchmarks, i), cases, &proof));
    total.most += further_triage(request, rows, cases);
    g_autoptr(Lease) lease = idle ? NULL : look_up_price(request, control, unknown);
    if (!idle)
        list_unknowns(request, cases ? listed_at : NULL, unknown);
    total = (Span){fmin(total.least, limit), cases || request->rows ? fmin(total.most, limit) : limit};
    int shards = request->options->shards;
    return json_pack("{s:i, s:s, s:{s:s}, s:{s:s}, s:o?, s:o, s:o, s:o, s:o, s:f, s:f, s:o, s:o?, s:o, s:o}", "schema",
                     1, "status", "complete", "base", "commit", request->commits[ARM_BASE], "head", "commit",
                     request->commits[ARM_HEAD], "pr", request->pr ? json_integer(request->pr) : NULL, "target",
                     json_text(request->target), "benchmarks", benchmarks, "seconds", span_to_json(total),
                     "setup_seconds", span_to_json(setup), "proof_seconds", proof, "time_limit", limit, "cost",
                     cost_of(request, lease, total, 1), "shard",
                     shards ? json_pack("{s:i, s:i, s:o, s:o}", "index", request->options->shard, "count", shards,
                                        "repeated_setup_seconds",
                                        span_to_json((Span){(shards - 1) * setup.least, (shards - 1) * setup.most}),
                                        "repeated_setup_cost", cost_of(request, lease, setup, shards - 1))
                            : NULL,
                     "unknown", unknown, "notes", remarks_so_far(control));
}

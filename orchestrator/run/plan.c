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

static Span setup_time(const Run *run) {
    Span span = add((Span){BUILDING.least, fmin(BUILDING.most, run->config->limits.build)},
                    g_str_equal(run->target, "hetzner") ? RENTING : (Span){0});
    if (run->config->data->len > 0)
        span = add(span, FETCHING_DATA);
    if (run->config->preload.match)
        span.most += (run->config->preload.parallel ? 1 : 2) * run->config->preload.timeout;
    return span;
}

static Span forks_time(ForkCount least, ForkCount most, double scoring, double profiled) {
    return (Span){least.scoring * (STARTING_A_FORK.least + (isnan(scoring) ? 0 : scoring)),
                  most.scoring * (STARTING_A_FORK.most + (isnan(scoring) ? DEFAULT_SCORING : scoring)) +
                      most.profiled * (STARTING_A_FORK.most + (isnan(profiled) ? DEFAULT_PROFILED : profiled))};
}

// Adds the entry's own times to it, and its share of proof to `proof`.
static Span time_entry(const Run *run, json_t *entry, const GPtrArray *cases, double *proof) {
    if (json_get_text(entry, "reason"))
        return (Span){0};
    g_autoptr(Benchmark) benchmark = benchmark_from_json(entry);
    const BenchCase *bench = cases ? benchlist_find(cases, benchmark) : NULL;
    double scoring = timing_of(run->config, benchmark->name, bench, true).seconds;
    double profiled = timing_of(run->config, benchmark->name, bench, false).seconds;
    ForkCount least = timing_least_forks(run->config);
    Span span = forks_time(least, timing_most_forks(run->config, run_proves(run)), scoring, profiled);
    *proof += span.most - forks_time(least, timing_most_forks(run->config, false), scoring, profiled).most;
    json_object_del(entry, "folder");
    json_object_update_new(
        entry, json_pack("{s:o, s:o}", "fork_seconds", json_figure(scoring), "seconds", span_to_json(span)));
    return span;
}

static json_t *cost_of(const Run *run, Span seconds, int servers) {
    if (!run->lease)
        return json_null();
    double limit = run_max_cost(run) > 0 ? run_max_cost(run) : INFINITY;
    json_t *cost = span_to_json((Span){servers * fmin(lease_estimate(run->lease, seconds.least), limit),
                                       servers * fmin(lease_estimate(run->lease, seconds.most), limit)});
    json_object_set_new(cost, "currency", json_text(lease_currency(run->lease)));
    return cost;
}

// Without a token there is still a plan, only no price.
static void look_up_price(Run *run, json_t *unknown) {
    g_autoptr(GError) problem = NULL;
    if (g_str_equal(run->target, "hetzner") && !(run->lease = lease_prepare(run->config, &run->supervisor, &problem)))
        json_array_append_new(unknown, json_textf("The price: %s.", problem->message));
}

static void list_unknowns(const Run *run, const char *listed_at, json_t *unknown) {
    if (!listed_at && !run->rows)
        json_array_append_new(unknown, json_string("Which benchmarks match: this repository has not been built by "
                                                   "jmhwhy yet, so the times below count none."));
    else if (!listed_at)
        json_array_append_new(unknown, json_string("The rows' classes, parameters and annotations: this repository has "
                                                   "not been built by jmhwhy yet. JMH's defaults stand in."));
    else if (!g_str_equal(listed_at, run->commits[ARM_HEAD]))
        json_array_append_new(unknown, json_textf("Whether the benchmarks have changed since %.10s, whose list this "
                                                  "plan uses.",
                                                  listed_at));
    json_array_append_new(unknown, json_textf("How long the build%s and the benchmarks' own set-up take.",
                                              run->config->preload.match ? ", the pre-load" : ""));
}

static json_t *remarks_so_far(const Run *run) {
    json_t *texts = json_array(), *entry;
    size_t i;
    json_array_foreach(run->unrecorded, i, entry)
        json_array_append(texts, json_object_get(entry, "text"));
    return texts;
}

json_t *plan_make(Run *run, GError **err) {
    g_autofree char *listed_at = NULL;
    g_autoptr(GPtrArray) cases = memory_load(run, &listed_at);
    bool current = cases && g_str_equal(listed_at, run->commits[ARM_HEAD]);
    g_autoptr(json_t) all = choose_benchmarks(run, NULL, cases, current ? err : NULL);
    if (!all && current)
        return NULL;
    if (!all) { // the list is of another commit, and may lack what is asked for
        g_clear_pointer(&cases, g_ptr_array_unref);
        all = choose_benchmarks(run, NULL, NULL, NULL);
    }
    json_t *benchmarks = choose_shard(run, all, cases), *unknown = json_array(), *entry;
    bool idle = run_is_idle(run);
    Span setup = idle ? (Span){0} : setup_time(run), total = setup;
    double proof = 0, limit = run_max_time(run);
    size_t i;
    json_array_foreach(benchmarks, i, entry)
        total = add(total, time_entry(run, entry, cases, &proof));
    if (!idle) {
        look_up_price(run, unknown);
        list_unknowns(run, cases ? listed_at : NULL, unknown);
    }
    total = (Span){fmin(total.least, limit), cases || run->rows ? fmin(total.most, limit) : limit};
    int shards = run->options->shards;
    return json_pack("{s:i, s:s, s:{s:s}, s:{s:s}, s:o?, s:o, s:o, s:o, s:o, s:f, s:f, s:o, s:o?, s:o, s:o}", "schema",
                     1, "status", "complete", "base", "commit", run->commits[ARM_BASE], "head", "commit",
                     run->commits[ARM_HEAD], "pr", run->pr ? json_integer(run->pr) : NULL, "target",
                     json_text(run->target), "benchmarks", benchmarks, "seconds", span_to_json(total), "setup_seconds",
                     span_to_json(setup), "proof_seconds", proof, "time_limit", limit, "cost", cost_of(run, total, 1),
                     "shard",
                     shards ? json_pack("{s:i, s:i, s:o, s:o}", "index", run->options->shard, "count", shards,
                                        "repeated_setup_seconds",
                                        span_to_json((Span){(shards - 1) * setup.least, (shards - 1) * setup.most}),
                                        "repeated_setup_cost", cost_of(run, setup, shards - 1))
                            : NULL,
                     "unknown", unknown, "notes", remarks_so_far(run));
}

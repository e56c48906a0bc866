#include "orchestrator/run/plan.h"

#include "analysis/model/source_diff.h"
#include "analysis/stats/proof.h"
#include "orchestrator/run/choose.h"
#include "orchestrator/run/memory.h"
#include "orchestrator/run/scenarios.h"
#include "orchestrator/run/timing.h"
#include "orchestrator/run/wanted.h"
#include "remote/git/contents.h"

#include <math.h>

// In seconds.
typedef struct {
    double least, expected, most;
} Span;

// What cannot be known before it is done.
static const Span RENTING = {30, 120, 300}, BUILDING = {0, 20, 900}, FETCHING_DATA = {0, 60, 600};
static const Span STARTING_A_FORK = {0.2, 0.8, 3}, PROBING = {0.5, 1.5, 5};
static const double STARTING_GRADLE = 25, COMPILING_A_FILE = 0.05, SHARE_OF_PRELOAD_TIMEOUT = 0.25;
// Without annotations, JMH warms up for 5 x 10 s and measures as long; a scoring fork measures for 10 s.
static const double DEFAULT_SCORING = 60, DEFAULT_PROFILED = 100;
// A usual verdict, and a usual proof: of the edit, and of its mechanism.
enum { USUAL_PAIRS = 4, USUAL_EXPERIMENTS = 2, USUAL_ROUNDS = 4 };
static const double SHARE_AFFECTED = 0.5;

static Span add(Span a, Span b) {
    return (Span){a.least + b.least, a.expected + b.expected, a.most + b.most};
}

static Span times(double count, Span span) {
    return (Span){count * span.least, count * span.expected, count * span.most};
}

static json_t *span_to_json(Span span) {
    return json_pack("{s:o, s:o, s:o}", "least", json_figure(span.least), "expected", json_figure(span.expected),
                     "most", json_figure(span.most));
}

static Span setup_time(const Request *request, const Wanted *wanted) {
    const Config *config = request->config;
    const GPtrArray *files = repo_contents(request->repo, request->commits[ARM_HEAD], NULL)->files;
    Span span = BUILDING;
    span.expected += g_str_equal(wanted->recipe->tool, "gradle") ? STARTING_GRADLE : 0;
    for (guint i = 0; i < files->len; i++)
        span.expected += path_is_source(((const Entry *)files->pdata[i])->path) ? COMPILING_A_FILE : 0;
    span.most = fmin(span.most, config->limits.build);
    span.expected = fmin(span.expected, span.most);
    span = add(span, request_rents(request) ? RENTING : (Span){0});
    span = add(span, config->data->len > 0 ? FETCHING_DATA : (Span){0});
    double loading = config->preload.match ? (config->preload.parallel ? 1 : 2) * config->preload.timeout : 0;
    return add(span, (Span){0, SHARE_OF_PRELOAD_TIMEOUT * loading, loading});
}

// The iterations of one fork of each kind, in seconds; NaN where they are not known.
typedef struct {
    double scoring, profiled;
} ForkSeconds;

static double forks_time(ForkCount count, ForkSeconds each, double start) {
    return count.scoring * (start + (isnan(each.scoring) ? DEFAULT_SCORING : each.scoring)) +
           count.profiled * (start + (isnan(each.profiled) ? DEFAULT_PROFILED : each.profiled));
}

static ForkCount usual_forks(const Request *request, bool slower) {
    const Config *config = request->config;
    const TriageRule *rule = &config->triage.rule;
    int pairs = rule->single_fork ? 1 : rule->max_pairs > 0 ? MIN(USUAL_PAIRS, (int)rule->max_pairs) : USUAL_PAIRS;
    int experiments = slower && request_proves(request) ? MIN(USUAL_EXPERIMENTS, config->proof.max_experiments) : 0;
    return (ForkCount){2 * pairs +
                           experiments * 3 * MIN(USUAL_ROUNDS, (int)proof_max_rounds(config->proof.max_rounds, 0)),
                       2 * (slower ? config->profile.forks : 1) + experiments};
}

// What the plan adds up.
typedef struct {
    Span total;
    double proof;
    int slower; // the benchmarks that are taken to be
} Sum;

// It gets a verdict alone. A load takes anything up to its timeout.
static Span time_derived(const Config *config, const Row *row, const GPtrArray *cases) {
    Span sample = {0, 0, row->kind == ROW_LOAD_TIME ? config->preload.timeout : 0};
    for (int part = 0; part < PART_COUNT && row->kind == ROW_SCALING; part++) {
        const Benchmark *benchmark = row->parts[part] ? row->parts[part] : row->benchmark;
        const BenchCase *bench = cases ? benchlist_find(cases, benchmark) : NULL;
        ForkSeconds each = {timing_of(config, benchmark->name, bench, true).seconds, 0};
        sample = add(sample, (Span){isnan(each.scoring) ? 0 : each.scoring,
                                    forks_time((ForkCount){.scoring = 1}, each, STARTING_A_FORK.expected),
                                    forks_time((ForkCount){.scoring = 1}, each, STARTING_A_FORK.most)});
    }
    int least = timing_least_forks(config).scoring, most = timing_most_forks(config, false).scoring;
    return (Span){least * sample.least, least * sample.expected, most * sample.most};
}

// A flagged row is taken to be slower if the bot saw twice the threshold, and of all others one is.
static void time_row(const Request *request, const Row *row, json_t *entry, const GPtrArray *cases, Sum *sum) {
    if (row->reason)
        return;
    const Config *config = request->config;
    if (row->kind != ROW_BENCHMARK) {
        Span span = time_derived(config, row, cases);
        sum->total = add(sum->total, span);
        json_object_del(entry, "folder");
        json_object_update_new(entry, json_pack("{s:n, s:o}", "fork_seconds", "seconds", span_to_json(span)));
        return;
    }
    const Benchmark *benchmark = row->benchmark;
    const BenchCase *bench = cases ? benchlist_find(cases, benchmark) : NULL;
    ForkSeconds each = {timing_of(config, benchmark->name, bench, true).seconds,
                        timing_of(config, benchmark->name, bench, false).seconds};
    bool slower =
        isnan(row->flagged_slowdown) ? sum->slower == 0 : row->flagged_slowdown >= 2 * config->triage.rule.threshold;
    Span span = {forks_time(timing_least_forks(config), (ForkSeconds){isnan(each.scoring) ? 0 : each.scoring, 0},
                            STARTING_A_FORK.least),
                 forks_time(usual_forks(request, slower), each, STARTING_A_FORK.expected),
                 forks_time(timing_most_forks(config, request_proves(request)), each, STARTING_A_FORK.most)};
    span.expected = fmin(span.expected, span.most);
    sum->proof += span.most - forks_time(timing_most_forks(config, false), each, STARTING_A_FORK.most);
    if (request->options->affected)
        span = add((Span){0, (slower ? 1 : SHARE_AFFECTED) * span.expected, span.most}, PROBING);
    sum->slower += slower;
    sum->total = add(sum->total, span);
    json_object_del(entry, "folder");
    json_object_update_new(
        entry, json_pack("{s:o, s:o}", "fork_seconds", json_figure(each.scoring), "seconds", span_to_json(span)));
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
        round_seconds += forks_time((ForkCount){.scoring = 2}, (ForkSeconds){scoring, 0}, STARTING_A_FORK.most);
        count++;
    }
    return timing_further_triage(request->config, request_triage_time(request), round_seconds, count);
}

static json_t *cost_of(const Request *request, const Lease *lease, Span seconds, int servers) {
    if (!lease)
        return json_null();
    double limit = request_max_cost(request) > 0 ? request_max_cost(request) : INFINITY;
    Span each = {fmin(lease_estimate(lease, seconds.least), limit),
                 fmin(lease_estimate(lease, seconds.expected), limit),
                 fmin(lease_estimate(lease, seconds.most), limit)};
    json_t *cost = span_to_json(times(servers, each));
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

// Head's benchmarks, as far as they are known before a build.
typedef struct {
    GPtrArray *cases;      // BenchCase, borrowed from the next and from the declarations; NULL if none is known
    GPtrArray *remembered; // from the last build in this clone
    char *built_at;        // its commit
    bool from_source;
} Known;

static void known_clear(Known *known) {
    g_clear_pointer(&known->cases, g_ptr_array_unref);
    g_clear_pointer(&known->remembered, g_ptr_array_unref);
    g_free(known->built_at);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Known, known_clear)

static int by_name(const void *a, const void *b) {
    return strcmp((*(BenchCase *const *)a)->benchmark->name, (*(BenchCase *const *)b)->benchmark->name);
}

// A build of this very commit knows better than the source, but may have left modules out.
static Known find_known(const Request *request, const Wanted *wanted) {
    if (request->options->scenario)
        return (Known){scenarios_as_cases(request), .built_at = g_strdup(request->commits[ARM_HEAD])};
    Known known = {g_ptr_array_new(), .built_at = NULL};
    known.remembered = memory_load(request->repo, &known.built_at);
    const GPtrArray *declared = wanted ? declared_cases(wanted->declared) : NULL;
    bool current = known.remembered && g_str_equal(known.built_at, request->commits[ARM_HEAD]);
    if (known.remembered && (current || !declared || declared->len == 0))
        g_ptr_array_extend(known.cases, known.remembered, NULL, NULL);
    for (guint i = 0; declared && i < declared->len; i++) {
        BenchCase *bench = declared->pdata[i];
        if ((current && benchlist_find(known.remembered, bench->benchmark)) ||
            !wanted_is_built(wanted, bench->benchmark->name))
            continue;
        g_ptr_array_add(known.cases, bench);
        known.from_source = true;
    }
    g_ptr_array_sort(known.cases, by_name);
    if (known.cases->len == 0)
        g_clear_pointer(&known.cases, g_ptr_array_unref);
    return known;
}

static void list_unknowns(const Request *request, const Wanted *wanted, const Known *known, json_t *unknown) {
    if (!known->cases && !request->rows)
        json_array_append_new(unknown,
                              json_string("Which benchmarks match: none was found in the source, and this "
                                          "repository has not been built by jmhwhy yet. The times count none."));
    else if (!known->cases)
        json_array_append_new(unknown, json_string("The rows' classes, parameters and annotations: this repository has "
                                                   "not been built by jmhwhy yet. JMH's defaults stand in."));
    else if (known->from_source && g_str_equal(wanted->recipe->tool, "gradle"))
        json_array_append_new(unknown, json_string("What a `jmh {}` block changes: the times are by the annotations."));
    else if (!known->from_source && !g_str_equal(known->built_at, request->commits[ARM_HEAD]))
        json_array_append_new(unknown, json_textf("Whether the benchmarks have changed since %.10s, whose list this "
                                                  "plan uses.",
                                                  known->built_at));
    if (request->options->affected)
        json_array_append_new(unknown, json_string("Which benchmarks are affected: the expected time counts half."));
    json_array_append_new(unknown, json_textf("How long the build%s and the %s take.",
                                              request->config->preload.match ? ", the pre-load" : "",
                                              request->options->scenario
                                                  ? "services' start, and the samples of memory and waiting,"
                                                  : "benchmarks' own set-up"));
}

static json_t *remarks_so_far(const Control *control) {
    json_t *texts = json_array();
    for (guint i = 0; i < control->early->len; i++)
        json_array_append_new(texts, json_text(g_array_index(control->early, Remark, i).text));
    return texts;
}

json_t *plan_make(const Request *request, Control *control, GError **err) {
    bool idle = request_is_idle(request);
    g_autoptr(Wanted) wanted = idle ? NULL : wanted_find(request, err);
    if (!idle && !wanted)
        return NULL;
    g_auto(Known) known = find_known(request, wanted);
    bool certain = known.cases && !known.from_source && g_str_equal(known.built_at, request->commits[ARM_HEAD]);
    g_autoptr(GPtrArray) rows = choose_benchmarks(request, control, NULL, known.cases, certain ? err : NULL);
    if (!rows && certain)
        return NULL;
    if (!rows) { // the build may yet have what is asked for
        g_clear_pointer(&known.cases, g_ptr_array_unref);
        rows = choose_benchmarks(request, control, NULL, NULL, NULL);
    }
    choose_shard(request, rows, known.cases);
    json_t *benchmarks = rows_to_json(rows), *unknown = json_array();
    Span setup = idle ? (Span){0} : setup_time(request, wanted);
    Sum sum = {setup, 0, 0};
    for (guint i = 0; i < rows->len; i++)
        time_row(request, rows->pdata[i], json_array_get(benchmarks, i), known.cases, &sum);
    sum.total.most += further_triage(request, rows, known.cases);
    g_autoptr(Lease) lease = idle ? NULL : look_up_price(request, control, unknown);
    if (!idle)
        list_unknowns(request, wanted, &known, unknown);
    double limit = request_max_time(request);
    Span total = {fmin(sum.total.least, limit), fmin(sum.total.expected, limit),
                  known.cases || request->rows ? fmin(sum.total.most, limit) : limit};
    int shards = request->options->shards;
    return json_pack("{s:i, s:s, s:{s:s}, s:{s:s}, s:o?, s:o, s:o, s:o, s:o, s:f, s:i, s:f, s:o, s:o?, s:o, s:o}",
                     "schema", 1, "status", "complete", "base", "commit", request->commits[ARM_BASE], "head", "commit",
                     request->commits[ARM_HEAD], "pr", request->pr ? json_integer(request->pr) : NULL, "target",
                     json_text(request->target), "benchmarks", benchmarks, "seconds", span_to_json(total),
                     "setup_seconds", span_to_json(setup), "proof_seconds", sum.proof, "expected_regressions",
                     sum.slower, "time_limit", limit, "cost", cost_of(request, lease, total, 1), "shard",
                     shards ? json_pack("{s:i, s:i, s:o, s:o}", "index", request->options->shard, "count", shards,
                                        "repeated_setup_seconds", span_to_json(times(shards - 1, setup)),
                                        "repeated_setup_cost", cost_of(request, lease, setup, shards - 1))
                            : NULL,
                     "unknown", unknown, "notes", remarks_so_far(control));
}

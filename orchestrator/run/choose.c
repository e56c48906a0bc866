#include "orchestrator/run/choose.h"

#include "analysis/error.h"
#include "analysis/jmh/resolve.h"
#include "orchestrator/run/scaling.h"
#include "orchestrator/run/timing.h"

#include <math.h>

enum { NAMES_IN_A_MESSAGE = 5 };

typedef struct {
    const Request *request;
    Control *control;
    const GPtrArray *base, *head;
    Catalogue *on_base, *on_head, *selected; // NULL where those are; the last has what --tier and --bench leave of head
    bool derived;                            // some scaling ratio or load time can be measured
    bool removed;                            // some row names a benchmark that only base has
    GHashTable *seen;                        // Benchmark
    GPtrArray *chosen;
    GError *unresolved; // the first row's error
} Choice;

bool choose_is_selected(const Request *request, const char *name) {
    const RunOptions *options = request->options;
    return (!options->tier ||
            config_tier_of(request->config, name) == config_tier_named(request->config, options->tier, NULL)) &&
           (!options->bench_pattern || g_regex_match(options->bench_pattern, name, 0, NULL));
}

static const char *const REMOVED = "Head no longer has this benchmark, so there is nothing to compare it with.";

static const char *obstacle(const Choice *choice, const Benchmark *benchmark) {
    const BenchCase *bench = choice->head ? benchlist_find(choice->head, benchmark) : NULL;
    if (choice->base && !benchlist_find(choice->base, benchmark))
        return "Base has no such benchmark, so there is nothing to compare it with.";
    if (bench && bench->needs_params && benchmark_equal(bench->benchmark, benchmark))
        return "One of its parameters has no value; give it one in `@Param`, or under `params` of its suite.";
    return NULL;
}

static void add(Choice *choice, const Benchmark *benchmark, const Row *row, const char *reason) {
    const Config *config = choice->request->config;
    const Suite *suite = config_suite_of(config, benchmark->name);
    const Tier *tier = benchmark_is_scenario(benchmark) ? NULL : config_tier_of(config, benchmark->name);
    bool resolved = choice->head && !reason;
    if (resolved && !g_hash_table_add(choice->seen, benchmark_copy(benchmark)))
        return;
    reason = reason ? reason : obstacle(choice, benchmark);
    const char *section = row ? row->suite : NULL;
    Row *chosen = row_new(benchmark, section || !suite ? section : suite->name, row ? row->flagged_slowdown : NAN);
    chosen->tier = g_strdup(tier ? tier->name : NULL);
    chosen->improved_elsewhere = row && row->improved_elsewhere;
    chosen->folder = reason ? NULL : store_benchmark_folder(benchmark);
    chosen->reason = g_strdup(reason);
    g_ptr_array_add(choice->chosen, chosen);
}

static void add_unresolved(Choice *choice, const Benchmark *wanted, const Row *row, GError *problem) {
    g_autofree char *reason = g_strdup_printf("Not found in the jar: %s.", problem->message);
    const char *suite = row->suite;
    add(choice, wanted, row, reason);
    control_remark(
        choice->control, REMARK_ADVICE,
        "The row `%s` resolved to no benchmark (%s). Proposed: `suites: {%s: {match: CLASS}}`, with the class "
        "that it stands for.",
        wanted->name, problem->message, suite ? suite : "NAME");
    if (!choice->unresolved)
        choice->unresolved = g_error_copy(problem);
}

static Catalogue *catalogue_of_selected(const Request *request, const GPtrArray *cases) {
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++)
        if (choose_is_selected(request, ((const BenchCase *)cases->pdata[i])->benchmark->name))
            g_ptr_array_add(selected, cases->pdata[i]);
    return catalogue_new(selected);
}

// A name that is not resolved has no tier to go by, so only --bench rules it out.
static bool may_be_selected(const Request *request, const char *name) {
    return !request->options->bench_pattern || g_regex_match(request->options->bench_pattern, name, 0, NULL);
}

static void add_all(Choice *choice, const GPtrArray *found, const Row *row, const char *reason) {
    for (guint i = 0; i < found->len; i++)
        if (choose_is_selected(choice->request, ((const Benchmark *)found->pdata[i])->name))
            add(choice, found->pdata[i], row, reason);
}

// Returns why it cannot be measured, or NULL.
static char *find_parts(const Choice *choice, Row *ratio) {
    for (int part = 0; part < PART_COUNT; part++) {
        g_autoptr(GError) problem = NULL;
        ratio->parts[part] = scaling_find_part(choice->request->config, choice->head, ratio->benchmark, part, &problem);
        if (problem)
            return g_strdup_printf("The ratio needs its benchmark %s.", problem->message);
        if (obstacle(choice, ratio->parts[part]))
            return g_strdup(obstacle(choice, ratio->parts[part]));
    }
    return NULL;
}

static void add_derived(Choice *choice, const Row *row) {
    Row *chosen = row_new(row->benchmark, row->suite, row->flagged_slowdown);
    chosen->kind = row->kind;
    chosen->reason = row->kind == ROW_SCALING && choice->head ? find_parts(choice, chosen) : NULL;
    const Benchmark *selectable = chosen->parts[PART_MULTI] ? chosen->parts[PART_MULTI] : row->benchmark;
    if (!(chosen->parts[PART_MULTI] ? choose_is_selected : may_be_selected)(choice->request, selectable->name)) {
        row_free(chosen);
        return;
    }
    if (row->kind == ROW_LOAD_TIME && choice->request->options->tier)
        chosen->reason = g_strdup("A load time is in no tier; run without --tier to measure it.");
    g_autofree char *folder = store_benchmark_folder(row->benchmark);
    chosen->folder = chosen->reason ? NULL : g_strconcat(folder, row->kind == ROW_SCALING ? "-ratio" : "", NULL);
    choice->derived |= !chosen->reason;
    g_ptr_array_add(choice->chosen, chosen);
}

static void add_row(Choice *choice, const Row *row) {
    if (row->kind != ROW_BENCHMARK && !row->reason) {
        add_derived(choice, row);
        return;
    }
    const Suite *suite = row->suite ? config_suite_of_section(choice->request->config, row->suite) : NULL;
    ResolveHints hints = suite ? (ResolveHints){suite->match, suite->params, suite->labels} : (ResolveHints){0};
    const Benchmark *wanted = row->benchmark;
    if (row->reason || !choice->head) {
        if ((row->reason ? may_be_selected : choose_is_selected)(choice->request, wanted->name))
            add(choice, wanted, row, row->reason);
        return;
    }
    g_autoptr(GError) problem = NULL;
    g_autoptr(GPtrArray) found = resolve_row(wanted, choice->on_head, &hints, &problem);
    bool ambiguous = g_error_matches(problem, ANALYSIS_ERROR, ANALYSIS_ERROR_AMBIGUOUS);
    g_autoptr(GPtrArray) removed =
        found || ambiguous || !choice->base ? NULL : resolve_row(wanted, choice->on_base, &hints, NULL);
    if (ambiguous) { // --tier or --bench may leave only one of the candidates
        g_clear_error(&problem);
        if (!(found = resolve_row(wanted, choice->selected, &hints, &problem)) &&
            problem->code != ANALYSIS_ERROR_AMBIGUOUS && !choose_is_selected(choice->request, wanted->name))
            return;
    }
    choice->removed |= removed && !row->earlier;
    if (found || removed)
        add_all(choice, found ? found : removed, row, found ? NULL : REMOVED);
    else if (!row->earlier && (ambiguous || choose_is_selected(choice->request, wanted->name)))
        add_unresolved(choice, wanted, row, problem);
    else if (!row->earlier && may_be_selected(choice->request, wanted->name))
        add(choice, wanted, row, "Not found in the jar, so its tier is not known.");
}

static void add_removed_cases(Choice *choice) {
    for (guint i = 0; i < choice->base->len; i++) {
        const Benchmark *benchmark = ((const BenchCase *)choice->base->pdata[i])->benchmark;
        if (choose_is_selected(choice->request, benchmark->name) &&
            !g_hash_table_contains(choice->on_head->cases, benchmark)) {
            add(choice, benchmark, NULL, REMOVED);
            choice->removed = true;
        }
    }
}

// A parameter with no default takes its value from the suite.
static void add_case(Choice *choice, const BenchCase *bench) {
    const Suite *suite = config_suite_of(choice->request->config, bench->benchmark->name);
    g_autoptr(Benchmark) benchmark = benchmark_copy(bench->benchmark);
    if (bench->needs_params && suite && suite->params)
        json_object_update_missing(benchmark->params, suite->params);
    add(choice, benchmark, NULL, NULL);
}

char *choose_list_names(const GPtrArray *cases, bool (*keep)(const Config *, const char *), const Config *config) {
    g_autoptr(GString) list = g_string_new(NULL);
    const char *last = "";
    size_t count = 0;
    for (guint i = 0; i < cases->len; i++) {
        const char *name = ((const BenchCase *)cases->pdata[i])->benchmark->name;
        if (!g_str_equal(name, last) && (!keep || keep(config, name)) && count++ < NAMES_IN_A_MESSAGE)
            g_string_append_printf(list, "%s`%s`", list->len ? ", " : "", name);
        last = name;
    }
    if (count > NAMES_IN_A_MESSAGE)
        g_string_append_printf(list, " and %zu more", count - NAMES_IN_A_MESSAGE);
    return count ? g_strdup(list->str) : NULL;
}

static bool check_found(const Choice *choice, GError **err) {
    if (!choice->head || g_hash_table_size(choice->seen) > 0 || choice->removed || choice->derived)
        return true;
    if (choice->unresolved) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_NO_BENCHMARK, "no flagged row names a benchmark of the jar: %s",
                    choice->unresolved->message);
        return false;
    }
    if (choice->request->rows) // none of the flagged ones is in the tier, which is an answer
        return true;
    g_autofree char *names = choose_list_names(choice->head, NULL, NULL);
    g_set_error(err, RUN_ERROR, RUN_ERROR_NO_BENCHMARK, "no benchmark matches %s; the jar has %s",
                choice->request->options->bench ? "--bench" : "the tier", names);
    return false;
}

GPtrArray *choose_benchmarks(const Request *request, Control *control, const GPtrArray *base, const GPtrArray *head,
                             GError **err) {
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(benchmark_hash, benchmark_equal, (GDestroyNotify)benchmark_free, NULL);
    g_autoptr(GPtrArray) chosen = rows_new();
    g_autoptr(Catalogue) on_base = base ? catalogue_new(base) : NULL, on_head = head ? catalogue_new(head) : NULL;
    g_autoptr(Catalogue) selected = head ? catalogue_of_selected(request, head) : NULL;
    Choice choice = {request, control, base, head, on_base, on_head, selected, .seen = seen, .chosen = chosen};
    for (guint i = 0; request->rows && i < request->rows->len; i++)
        add_row(&choice, request->rows->pdata[i]);
    for (guint i = 0; !request->rows && head && i < head->len; i++)
        if (choose_is_selected(request, ((const BenchCase *)head->pdata[i])->benchmark->name))
            add_case(&choice, head->pdata[i]);
    if (!request->rows && base && head)
        add_removed_cases(&choice);
    bool found = check_found(&choice, err);
    g_clear_error(&choice.unresolved);
    return found ? g_steal_pointer(&chosen) : NULL;
}

typedef struct {
    size_t index;
    double seconds;
} Load;

static int heaviest_first(const void *first, const void *second) {
    const Load *a = first, *b = second;
    return a->seconds != b->seconds ? (a->seconds > b->seconds ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

static double weight_of(const Request *request, const Row *row, const GPtrArray *cases) {
    const Benchmark *benchmark = row->benchmark;
    const BenchCase *bench = cases ? benchlist_find(cases, benchmark) : NULL;
    double seconds = timing_of(request->config, benchmark->name, bench, true).seconds;
    return row->reason ? 0 : 1 + (isnan(seconds) ? 0 : seconds); // a JVM's start counts too
}

void choose_shard(const Request *request, GPtrArray *chosen, const GPtrArray *cases) {
    size_t count = chosen->len, shards = MAX(request->options->shards, 1);
    g_autofree Load *loads = g_new0(Load, count + 1);
    g_autofree size_t *owners = g_new0(size_t, count + 1);
    g_autofree double *totals = g_new0(double, shards);
    for (size_t i = 0; i < count; i++)
        loads[i] = (Load){i, weight_of(request, chosen->pdata[i], cases)};
    qsort(loads, count, sizeof *loads, heaviest_first);
    for (size_t i = 0; i < count; i++) {
        size_t lightest = 0;
        for (size_t shard = 1; shard < shards; shard++)
            lightest = totals[shard] < totals[lightest] ? shard : lightest;
        totals[lightest] += loads[i].seconds;
        owners[loads[i].index] = lightest + 1;
    }
    for (size_t i = count; i-- > 0;)
        if (owners[i] != (size_t)MAX(request->options->shard, 1))
            g_ptr_array_remove_index(chosen, i);
}

#include "orchestrator/run/plan.h"

#include "analysis/text/quantity.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/run/find.h"
#include "orchestrator/run/progress.h"

#include <math.h>

enum { LONG_RUN_SECONDS = 30 * 60 };

static const CliUsage USAGE = {
    .operands = "[--results BASE HEAD]",
    .summary = "Prints what `jmhwhy run` would measure with the same options, and the expected time and cost.\n"
               "It rents and builds nothing.",
    .examples = "  jmhwhy plan\n"
                "  jmhwhy plan --tier IC-slow --on hetzner --shard 1/4\n",
    .most = -1,
};

// To two figures or so, since it is an estimate.
static char *time_of(const json_t *span, const char *key) {
    double seconds = json_get_figure(span, key), step = seconds >= 7200  ? 600
                                                        : seconds >= 300 ? 60
                                                        : seconds >= 60  ? 10
                                                                         : 1;
    return duration_format(step * round(seconds / step));
}

static void print_time(const char *label, const json_t *seconds, const json_t *cost, const char *key) {
    g_autofree char *time = time_of(seconds, key);
    cli_print("%-18s%s", label, time);
    if (json_is_object(cost))
        cli_print(", %.2f %s", json_get_figure(cost, key), json_get_text(cost, "currency"));
}

static void print_benchmark(const json_t *entry) {
    g_autoptr(Benchmark) benchmark = benchmark_from_json(entry);
    g_autofree char *label = benchmark_label(benchmark);
    const char *suite = json_get_text(entry, "suite"), *tier = json_get_text(entry, "tier");
    const char *reason = json_get_text(entry, "reason");
    g_autofree char *time = reason ? NULL : time_of(json_object_get(entry, "seconds"), "expected");
    double flagged = json_get_figure(entry, "flagged_slowdown");
    cli_print("  %s", label);
    if (suite)
        cli_print(" (%s)", suite);
    if (!isnan(flagged))
        cli_print(", flagged %+.0f%%", 100 * flagged);
    cli_print(", %s%s: %s\n",
              tier                               ? "tier "
              : benchmark_is_scenario(benchmark) ? "a scenario"
                                                 : "no tier",
              tier ? tier : "", reason ? reason : time);
}

static void print_list(const char *heading, const json_t *sentences) {
    if (json_array_size(sentences) > 0)
        cli_print("\n%s\n", heading);
    for (size_t i = 0; i < json_array_size(sentences); i++)
        cli_print("  %s\n", json_string_value(json_array_get(sentences, i)));
}

static void print_plan(const json_t *plan, bool idle) {
    const json_t *benchmarks = json_object_get(plan, "benchmarks"), *shard = json_object_get(plan, "shard");
    cli_print("Head %.10s against base %.10s, on %s\n\n", json_get_text(json_object_get(plan, "head"), "commit"),
              json_get_text(json_object_get(plan, "base"), "commit"), json_get_text(plan, "target"));
    if (idle) {
        cli_print("Nothing is flagged, so nothing would be measured or rented.\n");
        for (size_t i = 0; i < json_array_size(benchmarks); i++)
            print_benchmark(json_array_get(benchmarks, i));
        return;
    }
    if (json_is_object(shard))
        cli_print("Shard %d of %d. ", (int)json_get_integer(shard, "index"), (int)json_get_integer(shard, "count"));
    cli_print("Benchmarks: %zu\n", json_array_size(benchmarks));
    for (size_t i = 0; i < json_array_size(benchmarks); i++)
        print_benchmark(json_array_get(benchmarks, i));
    const json_t *seconds = json_object_get(plan, "seconds"), *cost = json_object_get(plan, "cost");
    g_autofree char *setup = time_of(json_object_get(plan, "setup_seconds"), "expected");
    g_autofree char *limit = duration_format(json_get_figure(plan, "time_limit"));
    cli_print("\n");
    print_time("Expected", seconds, cost, "expected");
    cli_print(", with %s of set-up, and %d of the benchmarks slower\n", setup,
              (int)json_get_integer(plan, "expected_regressions"));
    print_time("At most", seconds, cost, "most");
    cli_print(", on a noisy host, with all of them slower\n%-18s%s\n", "Time limit", limit);
    if (json_is_object(shard)) {
        print_time("Repeated set-up", json_object_get(shard, "repeated_setup_seconds"),
                   json_object_get(shard, "repeated_setup_cost"), "expected");
        cli_print("\n");
    }
    if (json_get_figure(seconds, "expected") > LONG_RUN_SECONDS)
        cli_print("\nFor a quicker look, choose fewer benchmarks, or shorten their forks in .jmhwhy.yml:\n"
                  "  tiers: {quick: {warmup: 5x1s, measure: 3x1s}}\n");
    print_list("Not known before a run:", json_object_get(plan, "unknown"));
}

int command_plan(char **argv) {
    g_autoptr(GError) error = NULL;
    RunOptions *options = run_options_parse(argv, &USAGE, &error);
    g_autoptr(Control) control = control_new();
    g_autoptr(Request) request = options ? request_new(options) : NULL;
    g_autoptr(RunStore) resumed = NULL;
    bool found = request && request_find(request, control, &resumed, &error);
    if (found && request->event->skip)
        return cli_skip(request->event->skip);
    g_autoptr(json_t) plan = found ? plan_make(request, control, &error) : NULL;
    progress_clear();
    if (!plan)
        return cli_fail(error);
    if (cli_wants_json())
        cli_print_json(plan);
    else
        print_plan(plan, request_is_idle(request));
    return EXIT_DONE;
}

#include "tests/fakes/jmh/stand_in.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    const Jar *jar;
    char **args;
    Faults faults;
    const char *name, *mode, *entry;
    json_t *params;
    int threads;
} Fork;

static const char *mode_label(const char *mode) {
    static const char *const LABELS[][2] = {{"thrpt", "Throughput"}, {"avgt", "AverageTime"}, {"sample", "SampleTime"}};
    for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++)
        if (g_str_equal(mode, LABELS[i][0]))
            return LABELS[i][1];
    return "SingleShotTime";
}

static double number_option(const Fork *fork, const char *option, const char *otherwise) {
    return g_ascii_strtod(option_value(fork->args, option, otherwise), NULL);
}

static double milliseconds_option(const Fork *fork, const char *option) {
    return number_option(fork, option, "1") * (g_str_has_suffix(option_value(fork->args, option, ""), "ms") ? 1 : 1000);
}

static double stack_cost(const Fork *fork, const Stack *stack) {
    return g_str_has_prefix(stack->frames, fork->entry) ? stack->cost * fork->faults.scale : 0;
}

static double total_cost(const Fork *fork) {
    double total = 0;
    for (guint i = 0; i < fork->jar->stacks->len; i++)
        total += stack_cost(fork, &g_array_index(fork->jar->stacks, Stack, i));
    return total;
}

static json_t *metric(const Fork *fork, double score, const char *unit) {
    json_t *iterations = json_array();
    for (int i = (int)number_option(fork, "-i", "1"); i > 0; i--)
        json_array_append_new(iterations, json_real(score));
    return json_pack("{s:f,s:s,s:[ss],s:{s:f},s:s,s:[o]}", "score", score, "scoreError", "NaN", "scoreConfidence",
                     "NaN", "NaN", "scorePercentiles", "50.0", score, "scoreUnit", unit, "rawData", iterations);
}

// Prints the iterations as JMH does, and returns the mean cost of the measured ones.
static double iterate(const Fork *fork) {
    int warmups = (int)number_option(fork, "-wi", "1"), count = warmups + (int)number_option(fork, "-i", "1");
    bool throughput = g_str_equal(fork->mode, "thrpt");
    double sum = 0;
    for (int i = 0; i < count; i++) {
        double cost = total_cost(fork) * (1 + fmax(fork->faults.cold_iterations - i, 0) / 2);
        printf("%sIteration %3d: %.3f %s\n", i < warmups ? "# Warmup " : "", 1 + (i < warmups ? i : i - warmups),
               throughput ? fork->threads * 1e9 / cost : cost, throughput ? "ops/s" : "ns/op");
        sum += i < warmups ? 0 : cost;
    }
    return sum / (count - warmups);
}

static json_t *result(const Fork *fork) {
    double cost = fork->faults.cold_iterations > 0 ? iterate(fork) : total_cost(fork);
    json_t *primary = g_str_equal(fork->mode, "thrpt") ? metric(fork, fork->threads * 1e9 / cost, "ops/s")
                                                       : metric(fork, cost, "ns/op");
    json_t *secondary = json_object(), *jvm_args = json_array();
    if (option_match(fork->args, "^(gc)$"))
        json_object_set_new(secondary, "gc.alloc.rate.norm", metric(fork, 0.001, "B/op"));
    for (char **arg = fork->args; *arg; arg++)
        if (g_str_equal(arg[-1], "-jvmArgsAppend"))
            json_array_append_new(jvm_args, json_string(*arg));
    return json_pack("{s:s,s:s,s:s,s:i,s:i,s:s,s:o,s:s,s:s,s:s,s:i,s:s,s:i,s:i,s:s,s:i,s:o*,s:o,s:o}", //
                     "jmhVersion", "1.37", "benchmark", fork->name, "mode", fork->mode, "threads", fork->threads,
                     "forks", 1, "jvm", "java", "jvmArgs", jvm_args, "jdkVersion", "17.0.9", "vmName",
                     "OpenJDK 64-Bit Server VM", "vmVersion", "17.0.9+9",      //
                     "warmupIterations", (int)number_option(fork, "-wi", "1"), //
                     "warmupTime", g_strdup_printf("%.0f ms", milliseconds_option(fork, "-w")), "warmupBatchSize", 1,
                     "measurementIterations", (int)number_option(fork, "-i", "1"), //
                     "measurementTime", g_strdup_printf("%.0f ms", milliseconds_option(fork, "-r")),
                     "measurementBatchSize", 1, "params", json_object_size(fork->params) ? fork->params : NULL,
                     "primaryMetric", primary, "secondaryMetrics", secondary);
}

static char *collapsed_stacks(const Fork *fork, double interval) {
    char *method = strrchr(fork->name, '.') + 1;
    char *class = g_strdelimit(g_strndup(fork->name, method - 1 - fork->name), ".", '/');
    char *root = g_strdup_printf("[%s-jmh-worker-1 tid=7];java/lang/Thread.run_[0];%s/jmh_generated/%s_%s_jmhTest.%s_%s"
                                 "_jmhStub_[j];%s.%s_[i]",
                                 fork->name, g_path_get_dirname(class), g_path_get_basename(class), method, method,
                                 fork->mode, class, method);
    double samples = fork->threads * number_option(fork, "-i", "1") * milliseconds_option(fork, "-r") * 1e6 / interval;
    GString *text = g_string_new("[C2 CompilerThre tid=5];CompileBroker::compiler_thread_loop 2\n");
    for (guint i = 0; i < fork->jar->stacks->len; i++) {
        const Stack *stack = &g_array_index(fork->jar->stacks, Stack, i);
        long count = lround(samples * stack_cost(fork, stack) / total_cost(fork));
        char *frames = g_strjoinv("_[i];", g_strsplit(stack->frames, ";", -1));
        if (count > 0)
            g_string_append_printf(text, "%s;%s%s %ld\n", root, frames, g_str_has_suffix(frames, "]") ? "" : "_[i]",
                                   count);
    }
    return text->str;
}

static void write_profile(const Fork *fork) {
    const char *event = option_match(fork->args, "^async:.*\\bevent=(\\w+)");
    if (!event)
        return;
    const char *interval = option_match(fork->args, "^async:.*\\binterval=(\\d+)");
    GString *path = g_string_new(option_match(fork->args, "^async:.*\\bdir=([^;]+)"));
    g_string_append_printf(path, "/%s-%s", fork->name, mode_label(fork->mode));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(fork->params, key, value) {
        g_string_append_printf(path, "-%s-%s", key, g_uri_escape_string(json_string_value(value), NULL, false));
    }
    g_string_append_printf(path, "/collapsed-%s.csv", event);
    bool empty = fork->faults.empty_profile || g_str_equal(event, "alloc") || g_str_equal(event, "lock");
    write_file(path->str, empty ? "" : collapsed_stacks(fork, interval ? g_ascii_strtod(interval, NULL) : 1e7));
}

static void write_jvm_logs(const Fork *fork) {
    const char *classes = option_match(fork->args, "-Xlog:class\\+load[^:]*:file=\"?([^\":]+)");
    const char *exceptions = option_match(fork->args, "-Xlog:exceptions[^:]*:file=\"?([^\":]+)");
    GString *loaded = g_string_new(NULL);
    for (guint i = 0; i < fork->jar->classes->len; i++)
        g_string_append_printf(loaded, "%s source: file:%s\n", (char *)fork->jar->classes->pdata[i], fork->jar->path);
    if (classes)
        write_file(classes, loaded->str);
    if (exceptions)
        write_file(exceptions, fork->faults.link_error ? "Exception <a 'java/lang/NoSuchMethodError'{0x07}: 'int "
                                                         "org.example.Parser.parse(int)'> (0x07)\n"
                                                       : "");
}

// Returns whether the benchmark failed.
static bool print_failure(const Fork *fork) {
    if (fork->faults.out_of_memory) {
        const char *dump = option_match(fork->args, "-XX:HeapDumpPath=(.+)");
        if (dump && g_file_test(dump, G_FILE_TEST_IS_DIR))
            dump = g_build_filename(dump, "java_pid7.hprof", NULL);
        if (dump && option_match(fork->args, "(-XX:\\+HeapDumpOnOutOfMemoryError)"))
            write_file(dump, g_strconcat("JAVA PROFILE 1.0.2 ", g_strjoinv(" ", fork->args), NULL));
    } else if (!fork->faults.throws) {
        return false;
    }
    printf("<failure>\n\n%s\n\tat org.example.Engine.run(Engine.java:9)\n\n",
           fork->faults.out_of_memory ? "java.lang.OutOfMemoryError: Java heap space"
                                      : "java.lang.IllegalStateException: the engine is not started");
    return true;
}

// As in JMH, a parameter that the benchmark does not have is ignored.
static json_t *chosen_params(json_t *benchmark, char **args) {
    json_t *chosen = json_object(), *values = NULL;
    const char *key = NULL;
    json_object_foreach(json_object_get(benchmark, "params"), key, values) {
        const char *given = option_match(args, g_strdup_printf("^\\Q%s\\E=(.*)", key));
        json_object_set(chosen, key, given ? json_string(given) : json_array_get(values, 0));
    }
    return chosen;
}

int jmh_main(const Jar *jar, char **args, Faults faults) {
    const char *output = option_value(args, "-rff", "jmh-result.json"), *threads = option_value(args, "-t", NULL);
    json_t *results = json_array(), *benchmark = NULL;
    size_t i = 0, matched = 0;
    write_file(output, "");
    json_array_foreach(jar->benchmarks, i, benchmark) {
        Fork fork = {.jar = jar, .args = args, .faults = faults, .params = chosen_params(benchmark, args)};
        json_unpack(benchmark, "{s:s,s:s,s:s,s:i}", "name", &fork.name, "mode", &fork.mode, "entry", &fork.entry,
                    "threads", &fork.threads);
        if (!g_regex_match_simple(*args ? *args : "", fork.name, 0, 0))
            continue;
        matched++;
        fork.mode = option_value(args, "-bm", fork.mode);
        if (threads)
            fork.threads = (int)number_option(&fork, "-t", NULL);
        if (fork.threads < 1) // "max"
            fork.threads = 2;
        printf("# JMH version: 1.37\n# Benchmark: %s\n# Fork: 1 of 1\n", fork.name);
        write_jvm_logs(&fork);
        bool failed = print_failure(&fork);
        if (failed && g_str_equal(option_value(args, "-foe", "false"), "true"))
            return 1;
        if (failed || faults.no_result)
            continue;
        write_profile(&fork);
        json_array_append_new(results, result(&fork));
    }
    if (!matched)
        die("No matching benchmarks. Miss-spelled regexp?");
    write_file(output, json_dumps(results, JSON_INDENT(2)));
    return 0;
}

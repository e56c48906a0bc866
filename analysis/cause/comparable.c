#include "analysis/cause/comparable.h"

#include "analysis/error.h"
#include "analysis/text/pattern.h"

#include <string.h>

// Each side has folders of its own, so of an argument with a path only the part before the path counts.
static bool has_argument(const GPtrArray *args, const char *wanted) {
    size_t size = strcspn(wanted, "/") + 1;
    for (guint i = 0; i < args->len; i++)
        if (strncmp(args->pdata[i], wanted, size) == 0)
            return true;
    return false;
}

static const char *argument_only_in(const GPtrArray *args, const GPtrArray *others) {
    for (guint i = 0; args && others && i < args->len; i++)
        if (!has_argument(others, args->pdata[i]))
            return args->pdata[i];
    return NULL;
}

static char *difference_in_running(const JmhResult *base, const JmhResult *head) {
    if (!json_equal(base->benchmark->params, head->benchmark->params)) {
        g_autofree char *old = benchmark_label(base->benchmark), *new = benchmark_label(head->benchmark);
        return g_strdup_printf("Base measured `%s`, but head `%s`.", old, new);
    }
    if (base->threads && head->threads && base->threads != head->threads)
        return g_strdup_printf("The number of threads went from %d to %d.", base->threads, head->threads);
    if (head->threads > 1 &&
        (base->benchmark->mode == JMH_MODE_THROUGHPUT) != (head->benchmark->mode == JMH_MODE_THROUGHPUT))
        return g_strdup("Only one side measured throughput, which JMH sums over the threads, where it averages times.");
    if (!base->jdk_version || !head->jdk_version)
        return NULL; // a table of scores says nothing about its JVM
    if (!g_str_equal(base->jdk_version, head->jdk_version))
        return g_strdup_printf("Base ran on JDK %s, but head on %s.", base->jdk_version, head->jdk_version);
    const char *added = argument_only_in(head->jvm_args, base->jvm_args);
    const char *removed = argument_only_in(base->jvm_args, head->jvm_args);
    if (added && removed)
        return g_strdup_printf("Head's JVM has `%s` where base's has `%s`.", added, removed);
    if (added || removed)
        return g_strdup_printf("Only %s's JVM has `%s`.", added ? "head" : "base", added ? added : removed);
    return NULL;
}

char *comparable_difference(const Side *base, const Side *head, const CodeDiff *code, const CodeMethod **method) {
    *method = NULL;
    char *sentence = code && head->benchmark ? code_benchmark_change(code, head->benchmark->name, method) : NULL;
    const JmhResult *old = side_result(base), *new = side_result(head);
    return sentence || !old || !new ? sentence : difference_in_running(old, new);
}

static const char *profiler_loaded_by(const char *argument) {
    static const struct {
        const char *clue, *name;
    } PROFILERS[] = {
        {"yjpagent", "YourKit"},    {"jprofilerti", "JProfiler"},     {"profilerinterface", "VisualVM"},
        {"pyroscope", "Pyroscope"}, {"liblagent", "Honest Profiler"}, {"profiler_java_agent", "Google Cloud Profiler"},
        {"hprof", "HPROF"},         {"dd-java-agent", "Datadog"}};
    if (!g_str_has_prefix(argument, "-agent") && !g_str_has_prefix(argument, "-javaagent"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(PROFILERS); i++)
        if (strstr(argument, PROFILERS[i].clue))
            return PROFILERS[i].name;
    return NULL;
}

bool comparable_check_jvm(const char *vm_name, const char *const *jvm_args, GError **err) {
    if (vm_name && !pattern_matches(PATTERN("HotSpot|(Server|Client) VM"), vm_name)) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_UNSUPPORTED,
                    "the JVM is %s, not HotSpot, so its profiles and inlining cannot be analysed", vm_name);
        return false;
    }
    for (; jvm_args && *jvm_args; jvm_args++) {
        const char *option = *jvm_args, *profiler = profiler_loaded_by(option);
        if (profiler) { // what follows the option's = can hold a licence key
            g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_UNSUPPORTED,
                        "the JVM loads another profiler, %s (%.*s), which distorts the samples", profiler,
                        (int)strcspn(option, "="), option);
            return false;
        }
    }
    return true;
}

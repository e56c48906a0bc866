#include "analysis/jmh/results_format.h"

#include "analysis/error.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

static void metric_free(void *data) {
    JmhMetric *metric = data;
    g_free(metric->name);
    g_free(metric->unit);
    g_free(metric);
}

static void fork_free(void *data) {
    JmhFork *fork = data;
    g_array_unref(fork->iterations);
    g_array_unref(fork->warmups);
    g_free(fork);
}

JmhResult *jmh_result_new(Benchmark *benchmark) {
    JmhResult *result = g_new(JmhResult, 1);
    *result = (JmhResult){
        .benchmark = benchmark,
        .score = NAN,
        .error = NAN,
        .unit = g_strdup(""),
        .forks = g_ptr_array_new_with_free_func(fork_free),
        .secondaries = g_ptr_array_new_with_free_func(metric_free),
        .iteration_seconds = NAN,
        .jvm_args = g_ptr_array_new_null_terminated(0, g_free, TRUE),
    };
    return result;
}

void jmh_result_free(JmhResult *result) {
    if (!result)
        return;
    benchmark_free(result->benchmark);
    g_free(result->unit);
    g_ptr_array_unref(result->forks);
    g_ptr_array_unref(result->secondaries);
    g_free(result->jmh_version);
    g_free(result->jdk_version);
    g_free(result->vm_name);
    g_ptr_array_unref(result->jvm_args);
    g_free(result);
}

GPtrArray *jmh_results_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)jmh_result_free);
}

void jmh_result_set_unit(JmhResult *result, const char *unit) {
    g_free(result->unit);
    result->unit = text_strip(g_strdup(unit ? unit : ""));
}

// Before 1.37 a profiler's metric began with "·", and a percentile with the method's name and "·". Consoles mangle it.
static const char *metric_name(const JmhResult *result, const char *name) {
    const char *dot = strrchr(result->benchmark->name, '.');
    const char *method = dot ? dot + 1 : result->benchmark->name;
    const char *at = g_str_has_prefix(name, method) ? name + strlen(method) : name, *start = at;
    while (*at == '?' || (guchar)*at >= 0x80)
        at++;
    return at > start && *at ? at : name;
}

void jmh_result_add_secondary(JmhResult *result, const char *name, double score, double error, const char *unit) {
    JmhMetric *metric = g_new(JmhMetric, 1);
    *metric = (JmhMetric){g_strdup(metric_name(result, name)), score, error, g_strdup(unit ? unit : "")};
    g_ptr_array_add(result->secondaries, metric);
}

JmhFork *jmh_result_add_fork(JmhResult *result) {
    JmhFork *fork = g_new(JmhFork, 1);
    *fork = (JmhFork){NAN, g_array_new(FALSE, FALSE, sizeof(double)), g_array_new(FALSE, FALSE, sizeof(double))};
    g_ptr_array_add(result->forks, fork);
    return fork;
}

bool jmh_results_have_room(const GPtrArray *results, GError **err) {
    if (results->len < JMH_RESULTS_MAX)
        return true;
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT, "it holds more than the limit of %d results",
                JMH_RESULTS_MAX);
    return false;
}

bool jmh_results_add_row(GPtrArray *results, const JmhRow *row, GError **err) {
    const char *colon = strchr(row->name, ':');
    g_autofree char *name = g_strndup(row->name, colon ? (size_t)(colon - row->name) : strlen(row->name));
    g_autoptr(Benchmark) benchmark = benchmark_new(name, row->mode, row->params);
    if (colon) {
        JmhResult *last = results->len > 0 ? results->pdata[results->len - 1] : NULL;
        if (last && benchmark_equal(last->benchmark, benchmark))
            jmh_result_add_secondary(last, colon + 1, row->figure.score, row->figure.error, row->unit);
        return true;
    }
    if (!jmh_results_have_room(results, err))
        return false;
    JmhResult *result = jmh_result_new(g_steal_pointer(&benchmark));
    result->score = row->figure.score;
    result->error = row->figure.error;
    result->coarse = row->figure.coarse;
    result->threads = row->threads;
    result->samples = row->samples;
    jmh_result_set_unit(result, row->unit);
    g_ptr_array_add(results, result);
    return true;
}

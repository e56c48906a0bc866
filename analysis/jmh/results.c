#include "analysis/jmh/results.h"

#include "analysis/error.h"
#include "analysis/jmh/results_format.h"
#include "analysis/stats/student.h"
#include "analysis/text/pattern.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

#define UNSETTLED_DRIFT 0.10

// Scores the forks, and drops those that never measured. A run that was cut short has only its forks to go by.
static void finish(JmhResult *result) {
    guint kept = 0;
    double sum = 0;
    for (guint i = 0; i < result->forks->len; i++) {
        JmhFork *fork = result->forks->pdata[i];
        fork->score = moments_of((const double *)fork->iterations->data, fork->iterations->len).mean;
        if (!isfinite(fork->score))
            continue;
        sum += fork->score;
        result->forks->pdata[i] = result->forks->pdata[kept];
        result->forks->pdata[kept++] = fork;
    }
    g_ptr_array_set_size(result->forks, (int)kept);
    if (!isfinite(result->score))
        result->score = kept > 0 ? sum / kept : NAN;
    if (!(result->error >= 0 && isfinite(result->error)))
        result->error = NAN;
}

static bool read_any(char *text, GPtrArray *results, GError **err) {
    if (pattern_matches(PATTERN("\"primaryMetric\"\\s*+:|\\A\\s*+(\\{|\\[\\s*+[\\]{]|\\[\\s*+\\z)"), text))
        return jmh_read_json(text, results, err);
    return jmh_is_csv(text) ? jmh_read_csv(text, results, err) : jmh_read_text(text, results, err);
}

GPtrArray *jmh_results_parse(const void *data, size_t size, GError **err) {
    if (size > JMH_RESULTS_MAX_BYTES) {
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT, "it is larger than the limit of 256 MiB");
        return NULL;
    }
    g_autofree char *text = text_drop_escapes(text_decode(data, size));
    bool failed = strstr(text, "<failure>") || strstr(text, "<forked VM failed");
    g_autoptr(GPtrArray) results = jmh_results_new();
    if (!read_any(text, results, err))
        return NULL;
    bool scored = false;
    for (guint i = 0; i < results->len; i++) {
        JmhResult *result = results->pdata[i];
        finish(result);
        scored |= isfinite(result->score);
    }
    if (scored)
        return g_steal_pointer(&results);
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "it holds no score: %s",
                failed ? "the benchmark failed" : "no benchmark ran to its end, or this is not JMH's output");
    return NULL;
}

const JmhResult *jmh_results_find(const GPtrArray *results, const Benchmark *benchmark) {
    for (guint i = 0; i < results->len; i++)
        if (benchmark_equal(((JmhResult *)results->pdata[i])->benchmark, benchmark))
            return results->pdata[i];
    return NULL;
}

static const JmhMetric *find_secondary(const JmhResult *result, const char *name) {
    for (guint i = 0; i < result->secondaries->len; i++)
        if (g_str_equal(((JmhMetric *)result->secondaries->pdata[i])->name, name))
            return result->secondaries->pdata[i];
    return NULL;
}

double jmh_result_secondary(const JmhResult *result, const char *name) {
    const JmhMetric *metric = find_secondary(result, name);
    return metric ? metric->score : NAN;
}

double jmh_result_allocation(const JmhResult *result) {
    return jmh_result_secondary(result, "gc.alloc.rate.norm");
}

static bool names_operations(const char *word) {
    return g_ascii_strcasecmp(word, "op") == 0 || g_ascii_strcasecmp(word, "ops") == 0;
}

double jmh_ns_per_op(double score, const char *unit) {
    if (!unit || !(score > 0) || !isfinite(score))
        return NAN;
    g_autofree char *over = g_strdup(unit);
    char *under = strchr(over, '/');
    if (under) {
        *under++ = '\0';
        g_strstrip(under);
    }
    g_strstrip(over);
    if (under && names_operations(over))
        return duration_unit(under) * 1e9 / score;
    return !under || names_operations(under) ? score * (duration_unit(over) * 1e9) : NAN;
}

double jmh_result_ns_per_op(const JmhResult *result) {
    return jmh_ns_per_op(result->score, result->unit);
}

// With few measured iterations the last warm-ups stand in, but never the first, which is always slow.
bool jmh_fork_unsettled(const JmhFork *fork, const char *unit, double *drift) {
    guint measured = fork->iterations->len, warmups = fork->warmups->len;
    guint borrowed = measured >= 3 || warmups == 0 ? 0 : MIN(3 - measured, warmups - 1), count = borrowed + measured;
    if (drift)
        *drift = NAN;
    if (count < 3)
        return false;
    g_autofree double *times = g_new0(double, count);
    for (guint i = 0; i < count; i++)
        times[i] = jmh_ns_per_op(i < borrowed ? g_array_index(fork->warmups, double, warmups - borrowed + i)
                                              : g_array_index(fork->iterations, double, i - borrowed),
                                 unit);
    guint late = count - count / 2;
    double first = times[borrowed > 0 ? borrowed - 1 : 0],
           slower = first / moments_of(times + late, count - late).mean - 1;
    if (drift)
        *drift = slower;
    // One slow iteration among others is noise; a start that is slower than all the rest is a trend.
    for (guint i = 1; i < count; i++)
        if (!(times[i] < times[0]))
            return false;
    return slower > UNSETTLED_DRIFT;
}

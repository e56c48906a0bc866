#include "analysis/jmh/benchlist.h"

#include "analysis/error.h"
#include "analysis/jmh/benchlist_line.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"

#include <string.h>

#define MAX_THREADS 1000000
#define MAX_EXPANDED_BYTES ((double)(256 << 20))

static void case_free(void *data) {
    BenchCase *item = data;
    benchmark_free(item->benchmark);
    g_free(item->jvm);
    g_strfreev(item->jvm_args);
    g_strfreev(item->jvm_args_prepend);
    g_strfreev(item->jvm_args_append);
    g_free(item);
}

static const char *text_at(const json_t *entry, size_t field) {
    return json_string_value(json_array_get(entry, field));
}

static int integer_at(const json_t *entry, size_t field, int least, int fallback) {
    const char *text = text_at(entry, field);
    gint64 value = 0;
    return text && g_ascii_string_to_signed(text, 10, least, G_MAXINT, &value, NULL) ? (int)value : fallback;
}

static double seconds_at(const json_t *entry, size_t field, double fallback) {
    const char *text = text_at(entry, field);
    double seconds = 0;
    return text && duration_parse(text, &seconds, NULL) ? seconds : fallback;
}

static GStrv texts_at(const json_t *entry, size_t field) {
    const json_t *list = json_array_get(entry, field);
    GStrv texts = g_new0(char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++)
        texts[i] = g_strdup(text_at(list, i));
    return texts;
}

// A phase's time follows its count.
static JmhPhase phase_at(const json_t *entry, size_t field, int iterations, double seconds) {
    return (JmhPhase){integer_at(entry, field, 0, iterations), seconds_at(entry, field + 1, seconds)};
}

// JMH rounds the threads up to whole groups.
static int thread_count(const json_t *entry) {
    const json_t *members = json_array_get(entry, FIELD_THREAD_GROUPS);
    int threads = MIN(integer_at(entry, FIELD_THREADS, JMH_THREADS_HALF_MAX, 1), MAX_THREADS), group = 0;
    for (size_t i = 0; i < json_array_size(members) && group < MAX_THREADS; i++)
        group += MIN(integer_at(members, i, 0, 1), MAX_THREADS);
    group = MAX(group, 1);
    return threads < 0 ? threads : (MAX(threads, 1) + group - 1) / group * group;
}

static BenchCase *case_new(const json_t *entry, JmhMode mode, const json_t *params) {
    g_autofree char *name = g_strjoin(".", text_at(entry, FIELD_CLASS), text_at(entry, FIELD_METHOD), NULL);
    bool shot = mode == JMH_MODE_SINGLE_SHOT;
    BenchCase *item = g_new(BenchCase, 1);
    *item = (BenchCase){
        .benchmark = benchmark_new(name, mode, params),
        .threads = thread_count(entry),
        .warmup = phase_at(entry, FIELD_WARMUP_ITERATIONS, shot ? 0 : 5, shot ? 0 : 10),
        .measurement = phase_at(entry, FIELD_MEASUREMENT_ITERATIONS, shot ? 1 : 5, shot ? 0 : 10),
        .forks = integer_at(entry, FIELD_FORKS, 0, 5),
        .timeout_seconds = seconds_at(entry, FIELD_TIMEOUT, 600),
        .jvm = g_strdup(text_at(entry, FIELD_JVM)),
        .jvm_args = texts_at(entry, FIELD_JVM_ARGS),
        .jvm_args_prepend = texts_at(entry, FIELD_JVM_ARGS_PREPEND),
        .jvm_args_append = texts_at(entry, FIELD_JVM_ARGS_APPEND),
        .needs_params = json_object_size(params) < json_object_size(json_array_get(entry, FIELD_PARAMS)),
    };
    return item;
}

static double combination_count(json_t *declared) {
    double count = 1;
    const char *key = NULL;
    json_t *values = NULL;
    json_object_foreach(declared, key, values)
        count *= MAX(json_array_size(values), 1);
    return count;
}

// Counts through the values like an odometer, with the last parameter turning fastest.
static json_t *combination(json_t *declared, size_t index, size_t count) {
    json_t *params = json_object(), *values = NULL;
    const char *key = NULL;
    json_object_foreach(declared, key, values) {
        if (json_array_size(values) == 0)
            continue;
        count /= json_array_size(values);
        json_object_set(params, key, json_array_get(values, index / count));
        index %= count;
    }
    return params;
}

static bool has_mode(const json_t *entry, JmhMode mode) {
    return g_str_equal(text_at(entry, FIELD_MODE), "All") || jmh_mode_parse(text_at(entry, FIELD_MODE)) == mode;
}

// Before any case is made, since a short list can stand for very many.
static bool check_expansion(const json_t *entries, GError **err) {
    double cases = 0, bytes = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_autofree char *text = json_format(entry, false);
        double count = combination_count(json_array_get(entry, FIELD_PARAMS));
        count *= g_str_equal(text_at(entry, FIELD_MODE), "All") ? 4 : 1;
        cases += count;
        bytes += count * strlen(text);
    }
    if (cases <= BENCHLIST_MAX_CASES && bytes <= MAX_EXPANDED_BYTES)
        return true;
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT,
                "the benchmark list has %.6g combinations of mode and parameters; the limit is %d, or 256 MiB of them",
                cases, BENCHLIST_MAX_CASES);
    return false;
}

static void add_cases(GPtrArray *cases, GHashTable *seen, const json_t *entry) {
    json_t *declared = json_array_get(entry, FIELD_PARAMS);
    size_t count = (size_t)combination_count(declared);
    for (JmhMode mode = JMH_MODE_THROUGHPUT; mode <= JMH_MODE_SINGLE_SHOT; mode++) {
        for (size_t i = 0; i < count && has_mode(entry, mode); i++) {
            g_autoptr(json_t) params = combination(declared, i, count);
            BenchCase *item = case_new(entry, mode, params);
            if (g_hash_table_contains(seen, item->benchmark)) { // shaded jars repeat lines
                case_free(item);
                continue;
            }
            g_hash_table_add(seen, item->benchmark);
            g_ptr_array_add(cases, item);
        }
    }
}

static int compare_cases(const void *a, const void *b) {
    const Benchmark *x = (*(BenchCase *const *)a)->benchmark, *y = (*(BenchCase *const *)b)->benchmark;
    int order = strcmp(x->name, y->name);
    return order != 0 ? order : (int)x->mode - (int)y->mode;
}

GPtrArray *benchlist_new(void) {
    return g_ptr_array_new_with_free_func(case_free);
}

void benchlist_add(GPtrArray *cases, Benchmark *benchmark, JmhPhase warmup, JmhPhase measurement) {
    BenchCase item = {benchmark,
                      benchmark_hash(benchmark),
                      .warmup = warmup,
                      .measurement = measurement,
                      .jvm_args = g_new0(char *, 1),
                      .jvm_args_prepend = g_new0(char *, 1),
                      .jvm_args_append = g_new0(char *, 1)};
    g_ptr_array_add(cases, g_memdup2(&item, sizeof item));
    g_ptr_array_sort(cases, compare_cases);
}

GPtrArray *benchlist_parse(const void *data, size_t size, GError **err) {
    g_autofree char *text = text_decode(data, size);
    g_autoptr(json_t) entries = json_array();
    for (LineReader in = line_reader(text); line_next(&in);) {
        if (!*g_strchug(in.line) || *in.line == '#')
            continue;
        if (json_array_append_new(entries, benchlist_line_parse(in.line)) != 0) {
            g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT,
                        "line %u of the benchmark list is not as JMH writes it", in.number);
            return NULL;
        }
    }
    benchlist_line_unarmor(entries);
    return benchlist_expand(entries, err);
}

GPtrArray *benchlist_expand(const json_t *entries, GError **err) {
    if (!check_expansion(entries, err))
        return NULL;

    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(case_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(benchmark_hash, benchmark_equal);
    for (size_t i = 0; i < json_array_size(entries); i++)
        add_cases(cases, seen, json_array_get(entries, i));
    if (cases->len == 0) {
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "the benchmark list is empty");
        return NULL;
    }
    for (guint i = 0; i < cases->len; i++)
        ((BenchCase *)cases->pdata[i])->hash = benchmark_hash(((BenchCase *)cases->pdata[i])->benchmark);
    g_ptr_array_sort(cases, compare_cases);
    return g_steal_pointer(&cases);
}

// The index of the first case whose name is not before this one, or with `past` is after it.
static guint bound(const GPtrArray *cases, const char *name, bool past) {
    guint low = 0, high = cases->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (strcmp(((const BenchCase *)cases->pdata[middle])->benchmark->name, name) < past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const BenchCase *benchlist_find(const GPtrArray *cases, const Benchmark *benchmark) {
    guint first = bound(cases, benchmark->name, false), end = bound(cases, benchmark->name, true);
    guint hash = benchmark_hash(benchmark);
    const BenchCase *const *all = (const BenchCase *const *)cases->pdata;
    for (guint i = first; i < end; i++)
        if (all[i]->hash == hash && benchmark_equal(all[i]->benchmark, benchmark))
            return all[i];
    for (guint i = first; i < end; i++)
        if (all[i]->benchmark->mode == benchmark->mode)
            return all[i];
    return first < end ? all[first] : NULL;
}

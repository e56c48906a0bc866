// The part of a console log before its closing table: each run's settings, forks and iterations.
#include "analysis/jmh/results_format.h"
#include "analysis/text/pattern.h"
#include "analysis/text/phrase.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

#define MAX_LINE 65536

typedef enum { AWAIT_NOTHING, AWAIT_WARMUP, AWAIT_ITERATION, AWAIT_SUMMARY } Awaited;

typedef struct {
    GPtrArray *runs;
    JmhResult *next; // gathers the settings, which come before the name
    JmhResult *run;  // the last of `runs`, while it lasts
    JmhFork *fork;
    bool warmup_fork;
    Awaited awaited; // a benchmark's own output may come between "Iteration 1:" and its score
    size_t prefix;   // how much a build tool put before the line that awaits
} Log;

static void replace(char **field, const char *text) {
    g_free(*field);
    *field = text && *text ? text_strip(g_strdup(text)) : NULL;
}

static void on_jmh(Log *log, const char *text) {
    g_autofree char *version = pattern_group(PATTERN("^(?:version: )?(\\d\\S*+)"), text);
    replace(&log->next->jmh_version, version);
}

// "JDK 17.0.9, OpenJDK 64-Bit Server VM, 17.0.9+9", or of old "JDK 1.8.0_66, VM 25.66-b17".
static void on_vm(Log *log, const char *text) {
    g_auto(GStrv) parts = pattern_groups(PATTERN("^JDK ([^,]++), (?:VM |([^,]++), )."), text);
    if (!parts)
        return;
    replace(&log->next->jdk_version, parts[1]);
    replace(&log->next->vm_name, parts[2]);
}

static void on_options(Log *log, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_ptr_array_set_size(log->next->jvm_args, 0);
    for (char **word = words; *word; word++)
        if (**word && !g_str_equal(*word, "<none>"))
            g_ptr_array_add(log->next->jvm_args, g_strdup(*word));
}

static int leading_count(const char *text) {
    return (int)MIN(g_ascii_strtoull(text, NULL, 10), G_MAXINT);
}

static void on_measurement(Log *log, const char *text) {
    g_autofree char *time = pattern_group(PATTERN(", ([^,]+) each"), text);
    if (time)
        duration_parse(time, &log->next->iteration_seconds, NULL);
}

static void on_threads(Log *log, const char *text) {
    log->next->threads = leading_count(text);
}

static void on_mode(Log *log, const char *text) {
    static const char *const labels[] = {NULL, "Throughput", "Average", "Sampl", "Single"};
    for (JmhMode mode = JMH_MODE_THROUGHPUT; mode <= JMH_MODE_SINGLE_SHOT; mode++)
        if (g_str_has_prefix(text, labels[mode]))
            log->next->benchmark->mode = mode;
}

static void on_benchmark(Log *log, const char *text) {
    log->run = log->next;
    log->next = jmh_result_new(benchmark_new("", JMH_MODE_UNKNOWN, NULL));
    log->fork = NULL;
    log->warmup_fork = false;
    g_free(log->run->benchmark->name);
    log->run->benchmark->name = g_strdup(text);
    g_ptr_array_add(log->runs, log->run);
}

// "(kind = a, b, size = 16)": a comma ends a value only before another name.
static void on_params(Log *log, const char *text) {
    g_autofree char *list = pattern_group(PATTERN("^\\((.*)\\)$"), text);
    if (!log->run || !list)
        return;
    g_auto(GStrv) pairs = g_regex_split(PATTERN(", (?=[\\pL\\pN_$]++ = )"), list, 0);
    for (char **pair = pairs; pair && *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, " = ", 2);
        if (g_strv_length(halves) == 2)
            json_object_set_new(log->run->benchmark->params, halves[0], json_text(halves[1]));
    }
}

static void on_fork(Log *log, G_GNUC_UNUSED const char *text) {
    log->fork = NULL;
    log->warmup_fork = false;
}

static void on_warmup_fork(Log *log, G_GNUC_UNUSED const char *text) {
    log->warmup_fork = true;
}

// What a failed fork measured does not count.
static void on_failure(Log *log, G_GNUC_UNUSED const char *text) {
    if (log->fork)
        g_array_set_size(log->fork->iterations, 0);
}

static void on_end(Log *log, G_GNUC_UNUSED const char *text) {
    log->run = NULL;
    log->fork = NULL;
}

static void record(Log *log, JmhFigure figure, const char *unit) {
    jmh_result_set_unit(log->run, unit);
    log->run->coarse |= figure.coarse && log->awaited != AWAIT_WARMUP;
    if (log->awaited == AWAIT_SUMMARY) {
        log->run->score = figure.score;
        log->run->error = figure.error;
    } else if (!log->warmup_fork && isfinite(figure.score)) {
        log->fork = log->fork ? log->fork : jmh_result_add_fork(log->run);
        g_array_append_val(log->awaited == AWAIT_WARMUP ? log->fork->warmups : log->fork->iterations, figure.score);
    }
    log->awaited = AWAIT_NOTHING;
}

static void try_score(Log *log, const char *text) {
    if (!log->run || !log->awaited)
        return;
    const char *mean = strstr(text, "mean ="); // in sample mode
    JmhFigure figure;
    const char *rest = jmh_figure_scan(mean ? mean + strlen("mean =") : text, DECIMAL_UNKNOWN, &figure);
    g_autofree char *unit = rest ? jmh_unit_scan(rest) : NULL;
    // A benchmark may print "120 ms" itself; only early single-shot scores looked like that.
    bool bare = log->run->benchmark->mode == JMH_MODE_SINGLE_SHOT;
    if (unit && isfinite(jmh_ns_per_op(1, unit)) && (bare || strchr(unit, '/')))
        record(log, figure, unit);
}

static void await(Log *log, Awaited awaited, const char *text) {
    const char *colon = strchr(text, ':');
    log->awaited = colon ? awaited : AWAIT_NOTHING;
    if (colon)
        try_score(log, colon + 1);
}

static void on_warmup(Log *log, const char *text) {
    await(log, AWAIT_WARMUP, text);
}

static void on_iteration(Log *log, const char *text) {
    await(log, AWAIT_ITERATION, text);
}

static void on_summary(Log *log, const char *text) {
    await(log, AWAIT_SUMMARY, text);
}

static const struct {
    const char *label;
    void (*read)(Log *, const char *rest);
} LINES[] = {
    {"# Warmup Iteration ", on_warmup},
    {"Iteration ", on_iteration},
    {"# JMH ", on_jmh},
    {"# VM version: ", on_vm},
    {"# VM options: ", on_options},
    {"# Measurement: ", on_measurement},
    {"# Threads: ", on_threads},
    {"# Benchmark mode: ", on_mode},
    {"# Benchmark: ", on_benchmark},
    {"# Parameters: ", on_params},
    {"# Fork: ", on_fork},
    {"# Warmup Fork: ", on_warmup_fork},
    {"<failure>", on_failure},
    {"<forked VM failed", on_failure},
    {"# Run complete", on_end},
    {"Result \"", on_summary},
};

static const char *find_label(const char *line, const char *label) {
    if (*label != 'I')
        return strstr(line, label);
    const char *at = strstr(line, "Iteration "); // its number is padded, or was
    const char *number = at ? at + strlen("Iteration") + strspn(at + strlen("Iteration"), " ") : "";
    return g_ascii_isdigit(*number) && number[strspn(number, "0123456789")] == ':' ? at : NULL;
}

// Gradle draws "<====---> 85% EXECUTING [1m 3s]" where JMH then writes, and what is not overwritten stays on the line.
static void drop_progress_bar(char *line) {
    if (!strstr(line, "s]") && !strstr(line, "m]"))
        return;
    g_autofree char *clean = pattern_replace(
        PATTERN("(?-i)(<?[=-]*+> )?(\\d{1,3}% |% )?(EXECUTING|XECUTING|ECUTING|CUTING|UTING|TING|ING|NG|G)? "
                "\\[(\\d++[hm] )*+\\d++m?[sm]\\]"),
        line, "");
    g_strlcpy(line, clean, strlen(line) + 1);
}

static void read_line(Log *log, char *line) {
    drop_progress_bar(line);
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        const char *at = find_label(line, LINES[i].label);
        if (!at)
            continue;
        log->awaited = AWAIT_NOTHING;
        log->prefix = at - line;
        LINES[i].read(log, g_strstrip(line + log->prefix + strlen(LINES[i].label)));
        return;
    }
    if (log->awaited && strlen(line) > log->prefix && (line[log->prefix] & 0xC0) != 0x80)
        try_score(log, line + log->prefix);
}

// The table shortens or drops packages, and cannot show blank values or "N/A".
static Benchmark *key_of(const Benchmark *benchmark, bool with_mode) {
    const char *param = NULL;
    Benchmark *key =
        benchmark_new(name_unqualified(benchmark->name), with_mode ? benchmark->mode : JMH_MODE_UNKNOWN, NULL);
    json_t *value = NULL;
    json_object_foreach(benchmark->params, param, value) {
        g_autofree char *text = g_strstrip(g_strdup(json_string_value(value)));
        if (*text && !g_str_equal(text, "N/A"))
            json_object_set_new(key->params, param, json_text(text));
    }
    return key;
}

static JmhResult *claim(GHashTable *waiting, const Benchmark *row) {
    for (int with_mode = 1; with_mode >= 0; with_mode--) {
        g_autoptr(Benchmark) key = key_of(row, with_mode);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (queue && queue->length > 0)
            return g_queue_pop_head(queue);
    }
    return NULL;
}

// The run takes the row's figures and secondary metrics.
static void absorb(JmhResult *run, JmhResult *row) {
    run->benchmark->mode = row->benchmark->mode;
    run->score = row->score;
    run->error = row->error;
    run->coarse = row->coarse;
    run->samples = row->samples;
    jmh_result_set_unit(run, row->unit);
    GPtrArray *none = run->secondaries;
    run->secondaries = row->secondaries;
    row->secondaries = none;
}

static bool has_measured(const JmhResult *run) {
    for (guint i = 0; i < run->forks->len; i++)
        if (((JmhFork *)run->forks->pdata[i])->iterations->len > 0)
            return true;
    return isfinite(run->score);
}

static void merge(GPtrArray *runs, GPtrArray *results) {
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(benchmark_hash, benchmark_equal,
                                                          (GDestroyNotify)benchmark_free, (GDestroyNotify)g_queue_free);
    g_autoptr(GPtrArray) rows = jmh_results_new();
    for (guint i = 0; i < results->len; i++)
        g_ptr_array_add(rows, g_steal_pointer(&results->pdata[i]));
    g_ptr_array_set_size(results, 0);
    for (guint i = 0; i < runs->len; i++) {
        if (!has_measured(runs->pdata[i]))
            continue;
        JmhResult *run = g_steal_pointer(&runs->pdata[i]);
        g_autoptr(Benchmark) key = key_of(run->benchmark, true);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (!queue)
            g_hash_table_insert(waiting, g_steal_pointer(&key), queue = g_queue_new());
        g_queue_push_tail(queue, run);
        g_ptr_array_add(results, run);
    }
    for (guint i = 0; i < rows->len; i++) {
        JmhResult *row = rows->pdata[i], *run = claim(waiting, row->benchmark);
        if (run)
            absorb(run, row);
        else
            g_ptr_array_add(results, g_steal_pointer(&rows->pdata[i]));
    }
}

bool jmh_merge_log(char *text, GPtrArray *results, GError **err) {
    g_autoptr(GPtrArray) runs = jmh_results_new();
    Log log = {.runs = runs, .next = jmh_result_new(benchmark_new("", JMH_MODE_UNKNOWN, NULL))};
    bool ok = true;
    for (LineReader in = line_reader(text); ok && line_next(&in);) {
        if (in.rest - in.line < MAX_LINE)
            read_line(&log, in.line);
        ok = jmh_results_have_room(runs, err);
    }
    jmh_result_free(log.next);
    if (ok)
        merge(runs, results);
    return ok;
}

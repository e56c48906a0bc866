#include "analysis/error.h"
#include "analysis/jmh/results_format.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

#define MAX_WRAPPING 4

// JMH writes NaN and the infinities as strings, and other tools may write any number as one.
static double figure_of(const json_t *value) {
    JmhFigure figure;
    if (json_is_number(value))
        return json_number_value(value);
    const char *text = json_string_value(value), *rest = text ? jmh_figure_scan(text, DECIMAL_UNKNOWN, &figure) : NULL;
    return rest && !*rest ? figure.score : NAN;
}

static double figure_at(const json_t *object, const char *key) {
    return figure_of(json_object_get(object, key));
}

static int count_at(const json_t *object, const char *key) {
    double count = figure_at(object, key);
    return count >= 1 && count <= G_MAXINT ? (int)count : 0;
}

// An iteration is a number or, in sample mode, pairs of a value and how often it was seen.
static double iteration_score(const json_t *iteration, double *samples) {
    if (!json_is_array(iteration)) {
        *samples += 1;
        return figure_of(iteration);
    }
    double sum = 0, count = 0;
    for (size_t i = 0; i < json_array_size(iteration); i++) {
        const json_t *pair = json_array_get(iteration, i);
        sum += figure_of(json_array_get(pair, 0)) * figure_of(json_array_get(pair, 1));
        count += figure_of(json_array_get(pair, 1));
    }
    *samples += count;
    return sum / count;
}

static void read_forks(JmhResult *result, const json_t *metric) {
    const json_t *forks = json_object_get(metric, "rawData");
    if (json_array_size(forks) == 0)
        forks = json_object_get(metric, "rawDataHistogram");
    double samples = 0;
    for (size_t i = 0; i < json_array_size(forks); i++) {
        const json_t *iterations = json_array_get(forks, i);
        JmhFork *fork = json_array_size(iterations) > 0 ? jmh_result_add_fork(result) : NULL;
        for (size_t k = 0; fork && k < json_array_size(iterations); k++) {
            double score = iteration_score(json_array_get(iterations, k), &samples);
            if (isfinite(score))
                g_array_append_val(fork->iterations, score);
        }
    }
    result->samples = samples >= 0 && samples < 0x1p62 ? (gint64)samples : 0;
}

static void read_settings(JmhResult *result, const json_t *entry) {
    const char *time = json_get_text(entry, "measurementTime");
    if (time)
        duration_parse(time, &result->iteration_seconds, NULL); // "single-shot" stays unknown
    result->threads = count_at(entry, "threads");
    result->jmh_version = g_strdup(json_get_text(entry, "jmhVersion"));
    result->jdk_version = g_strdup(json_get_text(entry, "jdkVersion"));
    result->vm_name = g_strdup(json_get_text(entry, "vmName"));
    const json_t *args = json_object_get(entry, "jvmArgs");
    for (size_t i = 0; i < json_array_size(args); i++)
        if (json_is_string(json_array_get(args, i)))
            g_ptr_array_add(result->jvm_args, g_strdup(json_string_value(json_array_get(args, i))));
}

static bool read_entry(const json_t *entry, GPtrArray *results, GError **err) {
    json_t *primary = json_object_get(entry, "primaryMetric"), *metric = NULL;
    const char *given = json_get_text(entry, "benchmark"), *key = NULL;
    g_autofree char *name = text_strip(g_strdup(given ? given : ""));
    if (!*name || !json_is_object(primary)) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "result %u has no `%s`", results->len + 1,
                    *name ? "primaryMetric" : "benchmark");
        return false;
    }
    if (!jmh_results_have_room(results, err))
        return false;
    JmhMode mode = stored_mode_parse(json_get_text(entry, "mode"));
    JmhResult *result = jmh_result_new(benchmark_new(name, mode, json_object_get(entry, "params")));
    g_ptr_array_add(results, result);
    result->score = figure_at(primary, "score");
    result->error = figure_at(primary, "scoreError");
    jmh_result_set_unit(result, json_get_text(primary, "scoreUnit"));
    read_forks(result, primary);
    read_settings(result, entry);
    json_object_foreach(json_object_get(entry, "secondaryMetrics"), key, metric)
        jmh_result_add_secondary(result, key, figure_at(metric, "score"), figure_at(metric, "scoreError"),
                                 json_get_text(metric, "scoreUnit"));
    return true;
}

// Scripts wrap JMH's array in an object, or gather several arrays in one.
static bool read_value(json_t *value, int depth, GPtrArray *results, GError **err) {
    if (json_object_get(value, "primaryMetric") || (depth > 0 && json_get_text(value, "benchmark")))
        return read_entry(value, results, err);
    if (depth == MAX_WRAPPING)
        return true;
    const char *key = NULL;
    json_t *item = NULL;
    json_object_foreach(value, key, item)
        if (!read_value(item, depth + 1, results, err))
            return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!read_value(json_array_get(value, i), depth + 1, results, err))
            return false;
    return true;
}

static size_t escape_length(const char *at) {
    for (int i = 2; at[1] == 'u' && i < 6; i++)
        if (!g_ascii_isxdigit(at[i]))
            return 0;
    return at[1] && strchr("\"\\/bfnrtu", at[1]) ? 2 : 0;
}

static const char *copy_string(GString *out, const char *at) {
    g_string_append_c(out, *at++);
    while (*at && *at != '"' && *at != '\n') {
        size_t escape = *at == '\\' ? escape_length(at) : 0;
        if (escape)
            g_string_append_len(out, at, (gssize)escape);
        else if (*at == '\\' || (guchar)*at < ' ')
            g_string_append_printf(out, "\\u%04x", *at);
        else
            g_string_append_c(out, *at);
        at += MAX(escape, 1);
        if (at[-1] == ',' && *at == '\n') // JMH 1.12 starts a new line after every comma, also within a string
            at += 1 + strspn(at + 1, " ");
    }
    if (*at)
        g_string_append_c(out, *at++);
    return at;
}

// Mends what is not quite JSON, keeping the lines as they are: the bare NaN of Python and early JMH, the unescaped
// Windows paths of JMH 1.19, and the comma that is left when a result is deleted by hand.
static char *mend(const char *text) {
    GString *out = g_string_sized_new(strlen(text));
    for (const char *at = text; *at;) {
        const char *word = at + (*at == '-' || *at == '+');
        if (*at == '"') {
            at = copy_string(out, at);
        } else if (strncmp(word, "NaN", 3) == 0 || strncmp(word, "Infinity", 8) == 0) {
            g_string_append(out, "null");
            at = word + (*word == 'N' ? 3 : 8);
        } else {
            const char *next = *at == ',' ? at + 1 + strspn(at + 1, " \t\n") : "";
            g_string_append_c(out, *next == ']' || *next == '}' ? ' ' : *at);
            at++;
        }
    }
    return g_string_free(out, FALSE);
}

// Where the next document starts: a line that begins as JSON does, and not as "[INFO]". NULL if there is none.
static const char *next_document(const char *at) {
    for (; at; at = strchr(at, '\n')) {
        at += strspn(at, " \t\n,");
        const char *next = *at == '[' ? at + 1 + strspn(at + 1, " \t\n") : at;
        if (*at == '{' || (*at == '[' && strchr("[]{", *next)))
            return at;
    }
    return NULL;
}

static unsigned lines_before(const char *text, const char *at) {
    unsigned count = 0;
    for (; text < at; text++)
        count += *text == '\n';
    return count;
}

// Files joined with `cat`, and JSON Lines, hold one document after another.
bool jmh_read_json(const char *text, GPtrArray *results, GError **err) {
    const char *start = next_document(text);
    g_autofree char *mended = mend(start ? start : "");
    const char *end = mended + strlen(mended);
    for (const char *at = next_document(mended); at; at = next_document(at)) {
        json_error_t fault;
        g_autoptr(json_t) document = json_loadb(at, end - at, JSON_DISABLE_EOF_CHECK, &fault);
        if (!document) {
            bool cut = json_error_code(&fault) == json_error_premature_end_of_input;
            g_autofree char *reason = g_utf8_make_valid(fault.text, -1);
            g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "line %u: the JSON is %s: %s",
                        lines_before(text, start) + lines_before(mended, at) + MAX(fault.line, 1),
                        cut ? "cut short, as when a run is stopped" : "damaged", reason);
            return false;
        }
        if (!read_value(document, 0, results, err))
            return false;
        at += fault.position;
    }
    return true;
}

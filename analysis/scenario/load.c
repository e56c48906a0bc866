#include "analysis/scenario/load.h"

#include "analysis/error.h"
#include "analysis/text/pattern.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

enum { MOST_INTERVALS = 600 };

LoadResult load_result_new(void) {
    return (LoadResult){NAN, NAN, NAN, curve_new(), curve_new()};
}

void load_result_clear(LoadResult *result) {
    g_clear_pointer(&result->latency, g_array_unref);
    g_clear_pointer(&result->throughput, g_array_unref);
}

static double number(const char *text) {
    return g_ascii_strtod(text, NULL);
}

// The sum of the first match's groups; 0 if there is none.
static double sum_of_groups(const GRegex *pattern, const char *text) {
    g_auto(GStrv) groups = pattern_groups(pattern, text);
    double sum = 0;
    for (size_t i = 1; groups && groups[i]; i++)
        sum += number(groups[i]);
    return sum;
}

// Each match has a percentile, or none for the median, and a time with its unit.
static void add_percentiles(LoadResult *result, const GRegex *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *percentile = g_match_info_fetch(match, 1), *time = g_match_info_fetch(match, 2);
        double seconds = 0, percent = *percentile ? number(percentile) : 50;
        if (percent < 100 && isnan(curve_find(result->latency, percent)) && duration_parse(time, &seconds, NULL))
            curve_add(result->latency, percent, seconds * 1e9);
    }
}

// From the last match on, or NULL. A script may run its tool more than once, and measures last.
static const char *last_match(const GRegex *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    int start = -1;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return start < 0 ? NULL : text + start;
}

// A request that broke its connection is not among wrk's requests; one that timed out is, but not in its latency.
static void read_wrk(LoadResult *result, const char *output) {
    const char *start = last_match(PATTERN("(?m)^\\s*Thread Stats\\s+Avg"), output);
    const char *text = start ? start : output;
    double requests = sum_of_groups(PATTERN("(?m)^\\s*(\\d+) requests in "), text);
    g_autofree char *rate = pattern_group(PATTERN("(?m)^Requests/sec:\\s*([\\d.]+)"), text);
    if (!rate)
        return;
    double lost = sum_of_groups(PATTERN("Socket errors: connect (\\d+), read (\\d+), write (\\d+)"), text);
    result->operations = requests + lost;
    result->errors = lost + sum_of_groups(PATTERN("Socket errors: .*timeout (\\d+)"), text) +
                     sum_of_groups(PATTERN("Non-2xx or 3xx responses: (\\d+)"), text);
    result->seconds = requests / number(rate);
    add_percentiles(result, PATTERN("(?m)^\\s*([\\d.]+)%\\s+([\\d.]+[a-z]+)\\s*$"), text);
}

// The text after the dots of one of k6's metrics, or NULL.
static char *k6_metric(const char *output, const char *name) {
    g_autofree char *source = g_strdup_printf("(?m)^[\\s✓✗]*%s\\.*: +(.*)$", name);
    g_autoptr(GRegex) pattern = g_regex_new(source, 0, 0, NULL);
    const char *line = last_match(pattern, output);
    return line ? pattern_group(pattern, line) : NULL;
}

// Of a rate, as `2% 4 out of 200` or before version 0.54 `2% ✓ 4 ✗ 196`: how often it held, or did not.
// NaN if there is no such line.
static double k6_count(const char *output, const char *name, bool held) {
    g_autofree char *line = k6_metric(output, name);
    g_auto(GStrv) parts = line ? pattern_groups(PATTERN("(\\d+)\\s+(out of|✗)\\s+(\\d+)"), line) : NULL;
    if (!parts)
        return NAN;
    return held ? number(parts[1]) : number(parts[3]) - (*parts[2] == 'o' ? number(parts[1]) : 0);
}

static void read_k6(LoadResult *result, const char *printed) {
    // A full summary repeats the metrics for each group and scenario, after the totals.
    const char *totals = last_match(PATTERN("█ TOTAL RESULTS"), printed);
    g_autofree char *output = pattern_replace(PATTERN("(?s)█ (GROUP|SCENARIO):.*"), totals ? totals : printed, "");
    g_autofree char *requests = k6_metric(output, "http_reqs"), *iterations = k6_metric(output, "iterations");
    // A test of another protocol may log in by HTTP.
    if (requests && iterations && 10 * number(requests) < number(iterations))
        g_clear_pointer(&requests, g_free);
    const char *count = requests ? requests : iterations;
    g_auto(GStrv) parts = count ? pattern_groups(PATTERN("^(\\d+)\\s+([\\d.]+)/s"), count) : NULL;
    if (!parts)
        return;
    result->operations = number(parts[1]);
    result->seconds = number(parts[1]) / number(parts[2]);
    result->errors = fmax(requests ? k6_count(output, "http_req_failed", true) : NAN,
                          fmax(k6_count(output, "checks_failed", true), k6_count(output, "checks", false)));
    g_autofree char *times = k6_metric(output, requests ? "http_req_duration" : "iteration_duration");
    g_array_set_size(result->latency, 0);
    add_percentiles(result, PATTERN("(?:\\bp\\(([\\d.]+)\\)|\\bmed)=(\\S+)"), times ? times : "");
}

static bool read_last_line(LoadResult *result, const char *output, GError **err) {
    const char *line = strrchr(output, '\n') ? strrchr(output, '\n') + 1 : output;
    if (!pattern_matches(PATTERN("^\\s*\\{.*\\boperations\\b"), line))
        return true;
    g_autoptr(json_t) counts = json_loads(line, 0, NULL);
    double operations = json_get_figure(counts, "operations"), errors = json_get_figure(counts, "errors");
    double seconds = json_get_figure(counts, "seconds");
    if (!(operations >= 0) || (json_object_get(counts, "errors") && !(errors >= 0)) ||
        (json_object_get(counts, "seconds") && !(seconds > 0))) {
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT,
                            "its last line is not JSON with plain numbers, like {\"operations\": 1200, \"errors\": 0}");
        return false;
    }
    result->operations = operations;
    result->errors = fmax(errors, result->errors);
    result->seconds = isnan(seconds) ? result->seconds : seconds;
    return true;
}

static int by_percentile(const void *first, const void *second) {
    double a = ((const Point *)first)->x, b = ((const Point *)second)->x;
    return (a > b) - (a < b);
}

bool load_read_output(LoadResult *result, const char *output, GError **err) {
    g_autofree char *text = text_strip(text_drop_escapes(text_decode(output, strlen(output))));
    read_wrk(result, text);
    read_k6(result, text);
    g_array_sort(result->latency, by_percentile);
    return read_last_line(result, text, err);
}

typedef struct {
    double start, end, count; // milliseconds, and operations
} Interval;

static int by_start(const void *first, const void *second) {
    double a = ((const Interval *)first)->start, b = ((const Interval *)second)->start;
    return (a > b) - (a < b);
}

// Intervals that overlap, as those of several tags do, are one point; so are those too short for the chart. Returns all
// of them as one.
static Interval add_intervals(GArray *throughput, GArray *intervals) {
    g_array_sort(intervals, by_start);
    const Interval *all = (const Interval *)(void *)intervals->data;
    Interval whole = {all[0].start, all[0].end, 0}, point = whole;
    for (guint i = 0; i < intervals->len; i++)
        whole = (Interval){whole.start, fmax(whole.end, all[i].end), whole.count + all[i].count};
    for (guint i = 0; i < intervals->len; i++) {
        point = (Interval){point.start, fmax(point.end, all[i].end), point.count + all[i].count};
        bool more = i + 1 < intervals->len;
        if (more && (2 * all[i + 1].start < all[i].start + all[i].end ||
                     point.end - point.start < (whole.end - whole.start) / MOST_INTERVALS))
            continue;
        curve_add(throughput, (point.end - whole.start) / 1000, 1000 * point.count / (point.end - point.start));
        point = more ? (Interval){all[i + 1].start, all[i + 1].end, 0} : point;
    }
    return whole;
}

void load_read_histogram(LoadResult *result, const char *printed, double unit) {
    g_autofree char *text = g_strdup(printed);
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    g_autoptr(GArray) latency = curve_new();
    for (LineReader in = line_reader(text); line_next(&in);) {
        g_auto(GStrv) words = g_strsplit_set(in.line, "= ", -1);
        if (g_strv_length(words) == 4 && g_str_equal(words[0], "interval"))
            g_array_append_vals(intervals, &(Interval){number(words[1]), number(words[2]), number(words[3])}, 1);
        else if (g_strv_length(words) == 3 && g_str_equal(words[0], "percentile"))
            curve_add(latency, number(words[1]), unit * number(words[2]));
    }
    if (intervals->len == 0)
        return;
    g_array_unref(result->latency);
    result->latency = g_steal_pointer(&latency);
    Interval whole = add_intervals(result->throughput, intervals);
    if (isnan(result->operations))
        result->operations = whole.count;
    if (isnan(result->seconds) && whole.end > whole.start)
        result->seconds = (whole.end - whole.start) / 1000;
}

#include "analysis/scenario/scrapes.h"

#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

enum { MOST_SERIES = 100000, MOST_CHARTED = 400, LONGEST_LINE = 8192 };

typedef struct {
    char *name, *labels, *service;
    bool is_counter;
    GArray *points; // Unix seconds, to the figure
} ScrapedSeries;

struct Scrapes {
    char *labels;
    GTree *series; // "NAME SERVICE LABELS" to ScrapedSeries, which keeps each name's series together
};

static void scraped_free(void *data) {
    ScrapedSeries *series = data;
    g_free(series->name);
    g_free(series->labels);
    g_free(series->service);
    g_array_unref(series->points);
    g_free(series);
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

Scrapes *scrapes_new(const char *labels) {
    return g_memdup2(&(Scrapes){g_strdup(labels), g_tree_new_full(compare_keys, NULL, g_free, scraped_free)},
                     sizeof(Scrapes));
}

void scrapes_free(Scrapes *scrapes) {
    g_tree_unref(scrapes->series);
    g_free(scrapes->labels);
    g_free(scrapes);
}

// OpenMetrics allows neither the blanks nor the last comma that Prometheus's format does.
static char *tidy_labels(const char *labels) {
    GString *tidy = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const GRegex *pair = PATTERN("([a-z_][a-z0-9_]*+)\\s*=\\s*(\"(?:[^\"\\\\]|\\\\.)*+\")");
    for (g_regex_match(pair, labels, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1), *value = g_match_info_fetch(match, 2);
        g_string_append_printf(tidy, "%s%s%s=%s", tidy->len ? "," : "",
                               g_str_has_prefix(name, "jmhwhy_") ? "exported_" : "", name, value);
    }
    return g_string_free(tidy, FALSE);
}

static bool add_figure(Scrapes *scrapes, const char *service, const char *line, double time, GHashTable *counters) {
    g_auto(GStrv) parts = pattern_groups(
        PATTERN("^\\s*([a-z_:][a-z0-9_:]*+)\\s*(?:\\{((?:[^\"}]|\"(?:[^\"\\\\]|\\\\.)*+\")*+)\\}\\s*|\\s)(\\S+)"),
        line);
    char *end = NULL;
    double value = parts ? g_ascii_strtod(parts[3], &end) : NAN;
    if (!parts || !isfinite(value) || *end || isnan(time))
        return false;
    g_autofree char *labels = tidy_labels(parts[2]), *key = g_strjoin(" ", parts[1], service, labels, NULL);
    ScrapedSeries *series = g_tree_lookup(scrapes->series, key);
    if (!series && g_tree_nnodes(scrapes->series) >= MOST_SERIES)
        return false;
    if (!series) {
        bool counts =
            g_hash_table_contains(counters, parts[1]) || pattern_matches(PATTERN("_(total|count|sum)$"), parts[1]);
        series = g_new(ScrapedSeries, 1);
        *series = (ScrapedSeries){g_strdup(parts[1]), g_steal_pointer(&labels), g_strdup(service), counts, curve_new()};
        g_tree_insert(scrapes->series, g_steal_pointer(&key), series);
    }
    if (series->points->len == 0 || curve_at(series->points, series->points->len - 1).x < time)
        curve_add(series->points, time, value);
    return true;
}

size_t scrapes_add(Scrapes *scrapes, const char *service, const char *text) {
    g_autofree char *lines = g_strdup(text);
    g_autoptr(GHashTable) counters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double time = NAN;
    size_t count = 0;
    for (LineReader in = line_reader(lines); line_next(&in);) {
        char *counter = *in.line == '#' ? pattern_group(PATTERN("^# TYPE (\\S+) counter"), in.line) : NULL;
        if (counter)
            g_hash_table_add(counters, counter);
        else if (g_str_has_prefix(in.line, "# jmhwhy "))
            time = g_ascii_strtod(in.line + strlen("# jmhwhy "), NULL);
        else if (*in.line != '#' && strlen(in.line) <= LONGEST_LINE)
            count += add_figure(scrapes, service, in.line, time, counters);
    }
    return count;
}

// Every name is of the type `unknown`, since OpenMetrics has rules for the names of the others that endpoints do not
// keep. An import stores no types.
char *scrapes_to_openmetrics(const Scrapes *scrapes) {
    GString *text = g_string_new(NULL);
    const char *family = "";
    for (GTreeNode *node = g_tree_node_first(scrapes->series); node; node = g_tree_node_next(node)) {
        const ScrapedSeries *series = g_tree_node_value(node);
        if (!g_str_equal(family, series->name))
            g_string_append_printf(text, "# TYPE %s unknown\n", family = series->name);
        for (guint i = 0; i < series->points->len; i++) {
            char value[G_ASCII_DTOSTR_BUF_SIZE], time[G_ASCII_DTOSTR_BUF_SIZE];
            g_string_append_printf(text, "%s{%s,jmhwhy_service=\"%s\"%s%s} %s %s\n", series->name, scrapes->labels,
                                   series->service, *series->labels ? "," : "", series->labels,
                                   g_ascii_formatd(value, sizeof value, "%.15g", curve_at(series->points, i).y),
                                   g_ascii_formatd(time, sizeof time, "%.3f", curve_at(series->points, i).x));
        }
    }
    return g_string_free(g_string_append(text, "# EOF\n"), FALSE);
}

static GArray *points_to_chart(const ScrapedSeries *series, double started) {
    GArray *points = curve_new();
    for (guint i = series->is_counter; i < series->points->len; i++) {
        Point now = curve_at(series->points, i), before = curve_at(series->points, i - series->is_counter);
        if (now.y >= before.y) // else the counter was reset
            curve_add(points, fmax(now.x - started, 0),
                      series->is_counter ? (now.y - before.y) / (now.x - before.x) : now.y);
    }
    return points;
}

static bool varies(const GArray *points) {
    for (guint i = 1; i < points->len; i++)
        if (curve_at(points, i).y != curve_at(points, 0).y)
            return true;
    return false;
}

// Those that change come first, so that they are the ones kept.
void scrapes_chart(const Scrapes *scrapes, double started, ServiceSample *sample) {
    for (int changing = 1; changing >= 0; changing--) {
        for (GTreeNode *node = g_tree_node_first(scrapes->series); node && sample->metrics->len < MOST_CHARTED;
             node = g_tree_node_next(node)) {
            const ScrapedSeries *series = g_tree_node_value(node);
            if (varies(series->points) != changing ||
                pattern_matches(PATTERN("_(bucket|created|info)$|_start_time_"), series->name))
                continue;
            char *name = g_strdup_printf("%s: %s%s%s%s", series->service, series->name, *series->labels ? "{" : "",
                                         series->labels, *series->labels ? "}" : "");
            service_sample_add_metric(sample, name, series->is_counter, points_to_chart(series, started));
        }
    }
}

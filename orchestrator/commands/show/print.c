#include "orchestrator/commands/show/print.h"

#include "orchestrator/cli.h"

#include <math.h>

#define WIDEST_NAME 100

static char *label_of(json_t *row) {
    GString *label = g_string_new(NULL);
    if (json_get_text(row, "suite"))
        g_string_printf(label, "%s: ", json_get_text(row, "suite"));
    g_string_append(label, json_get_text(row, "name"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(row, "params"), key, value)
        g_string_append_printf(label, " %s=%s", key, json_string_value(value));
    return g_strdelimit(g_string_free(label, FALSE), "\n\t", ' ');
}

static int label_width(const json_t *rows) {
    glong width = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        g_autofree char *label = label_of(json_array_get(rows, i));
        width = MAX(width, g_utf8_strlen(label, -1));
    }
    return (int)MIN(width, WIDEST_NAME);
}

static void print_padded(const char *text, int width) {
    cli_print("%s%*s", text, (int)MAX(width - g_utf8_strlen(text, -1), 0), "");
}

static void print_rows(const char *title, const json_t *rows, int width) {
    cli_print("\n%s: %zu\n", title, json_array_size(rows));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        g_autofree char *label = label_of(row);
        const char *why = json_get_text(row, "why");
        double slowdown = json_get_figure(row, "slowdown");
        cli_print("  ");
        print_padded(label, width);
        if (isnan(slowdown))
            cli_print("%10s", "");
        else
            cli_print("%+9.1f%%", slowdown * 100);
        cli_print("%s%s\n", why ? "  " : "", why ? why : "");
    }
}

static void print_comment(const json_t *shown) {
    const json_t *flagged = json_object_get(shown, "flagged"), *others = json_object_get(shown, "not_flagged");
    if (json_get_flag(shown, "in_progress")) {
        cli_print("A placeholder: the comparison is still in progress.\n");
        return;
    }
    cli_print("A comparison in the %s layout. Percentages are changes in the time an operation takes.\n",
              json_get_text(shown, "layout"));
    const char *base = json_get_text(shown, "base"), *head = json_get_text(shown, "head");
    const char *branch = json_get_text(shown, "base_branch");
    if (base || head)
        cli_print("Base: %s%s%s\nHead: %s\n", base ? base : "not named", branch ? " on " : "", branch ? branch : "",
                  head ? head : "not named");
    int width = MAX(label_width(flagged), label_width(others));
    print_rows("Flagged", flagged, width);
    if (json_array_size(others) > 0)
        print_rows("Not flagged", others, width);
}

// Three decimals as in JMH, and more for what they would hide.
static char *figure_text(double value) {
    if (isnan(value))
        return g_strdup("unknown");
    return value != 0 && fabs(value) < 0.1 ? g_strdup_printf("%.3g", value) : g_strdup_printf("%.3f", value);
}

static void print_score(const char *label, int width, const char *mode, const json_t *metric) {
    double error = json_get_figure(metric, "error");
    g_autofree char *score = figure_text(json_get_figure(metric, "score")), *margin = figure_text(error);
    print_padded(label, width);
    cli_print("  %6s  %15s %s %-12s  %s%s\n", mode ? mode : "", score, isnan(error) ? " " : "±",
              isnan(error) ? "" : margin, json_get_text(metric, "unit"),
              json_get_flag(metric, "coarse") ? " (a power of ten: too coarse to compare)" : "");
}

static void print_results(const json_t *shown) {
    const json_t *results = json_object_get(shown, "results");
    int width = MAX(label_width(results), 30);
    cli_print("%-*s  %6s  %15s   %-12s  Unit\n", width, "Benchmark", "Mode", "Score", "Error");
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i), *secondaries = json_object_get(result, "secondary");
        g_autofree char *label = label_of(result);
        print_score(label, width, json_get_text(result, "mode"), result);
        for (size_t k = 0; k < json_array_size(secondaries); k++) {
            g_autofree char *name = g_strconcat("  ", json_get_text(json_array_get(secondaries, k), "name"), NULL);
            print_score(name, width, NULL, json_array_get(secondaries, k));
        }
    }
}

static void print_rest(const json_t *shown) {
    gint64 more = json_get_integer(shown, "method_count") - (gint64)json_array_size(json_object_get(shown, "methods"));
    if (more > 0)
        cli_print("and %" G_GINT64_FORMAT " more; --top 0 lists them all\n", more);
}

static void print_samples(const json_t *methods, double total, const char *title, bool with_self) {
    cli_print("\n%s%20s  %s\n", with_self ? "                Self" : "", "Inclusive", title);
    for (size_t i = 0; i < json_array_size(methods); i++) {
        const json_t *method = json_array_get(methods, i);
        double self = json_get_figure(method, "self"), inclusive = json_get_figure(method, "inclusive");
        if (with_self)
            cli_print("%13.12g %5.1f%%", self, self / total * 100);
        cli_print("%13.12g %5.1f%%  %s\n", inclusive, inclusive / total * 100, json_get_text(method, "name"));
    }
}

static void print_profile(const json_t *shown) {
    const char *event = json_get_text(shown, "event"), *key = NULL, *separator = " (";
    bool bytes = json_has_text(shown, "event", "alloc") || json_has_text(shown, "event", "live");
    double total = json_get_figure(shown, "total"), unfiltered = json_get_figure(shown, "unfiltered");
    cli_print("A profile%s%s: %.12g %s", event ? " of the event " : "", event ? event : "", total,
              bytes                                   ? "bytes"
              : json_has_text(shown, "event", "lock") ? "nanoseconds"
                                                      : "samples");
    if (total < unfiltered) {
        json_t *count = NULL;
        cli_print(" after filtering, %.12g before", unfiltered);
        json_object_foreach(json_object_get(shown, "buckets"), key, count) {
            if (json_number_value(count) > 0) {
                cli_print("%s%s %.12g", separator, key, json_number_value(count));
                separator = ", ";
            }
        }
        cli_print(")");
    }
    cli_print("\n");
    const json_t *children = json_object_get(shown, "children"), *callers = json_object_get(shown, "callers");
    if (children)
        print_samples(children, total, "Child", false);
    if (callers)
        print_samples(callers, total, "Caller", false);
    if (!children && !callers) {
        print_samples(json_object_get(shown, "methods"), total, "Method", true);
        print_rest(shown);
    }
}

static void print_classes(const json_t *shown) {
    const json_t *methods = json_object_get(shown, "methods");
    cli_print("%7s  Method\n", "Bytes");
    for (size_t i = 0; i < json_array_size(methods); i++) {
        const json_t *method = json_array_get(methods, i);
        cli_print("%7" G_GINT64_FORMAT "  %s%s\n", json_get_integer(method, "size"), json_get_text(method, "name"),
                  json_get_text(method, "descriptor"));
    }
    print_rest(shown);
}

void show_print(const json_t *shown) {
    if (json_has_text(shown, "kind", "comment"))
        print_comment(shown);
    else if (json_has_text(shown, "kind", "results"))
        print_results(shown);
    else if (json_has_text(shown, "kind", "profile"))
        print_profile(shown);
    else
        print_classes(shown);
}

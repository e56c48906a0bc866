#include "orchestrator/commands/show/print.h"

#include "orchestrator/cli.h"
#include "orchestrator/profiles/findings.h"

#include <math.h>

enum { WIDEST_NAME = 100, LABELS_PRINTED = 8 };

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

// Counts stay exact unless the profile knows what they are worth.
static const char *amount_of(Pool *pool, const json_t *shown, double count) {
    bool exact = json_array_size(json_object_get(shown, "events")) == 0;
    return exact ? phrase(pool, "%.12g", count) : phrase_amount(pool, count, unit_symbol(json_get_text(shown, "unit")));
}

static void print_share(Pool *pool, const json_t *shown, double count, double total) {
    const char *amount = amount_of(pool, shown, count);
    cli_print("%*s%s %5.1f%%", (int)MAX(13 - g_utf8_strlen(amount, -1), 0), "", amount, count / total * 100);
}

static void print_samples(Pool *pool, const json_t *shown, const char *key, const char *title) {
    const json_t *methods = json_object_get(shown, key);
    bool with_self = g_str_equal(key, "methods");
    double total = json_get_figure(shown, "total");
    cli_print("\n%s%20s  %s\n", with_self ? "                Self" : "", "Inclusive", title);
    for (size_t i = 0; i < json_array_size(methods); i++) {
        const json_t *method = json_array_get(methods, i);
        const char *file = json_get_text(method, "file");
        if (with_self)
            print_share(pool, shown, json_get_figure(method, "self"), total);
        print_share(pool, shown, json_get_figure(method, "inclusive"), total);
        cli_print("  %s\n", phrase_join(pool, json_get_text(method, "name"), "  ",
                                        file ? phrase_place(pool, file, json_get_integer(method, "line")) : NULL));
    }
}

static void print_totals(Pool *pool, const json_t *shown) {
    const char *event = json_get_text(shown, "event"), *unit = json_get_text(shown, "unit"), *key = NULL,
               *separator = " (";
    const json_t *events = json_object_get(shown, "events");
    double total = json_get_figure(shown, "total"), unfiltered = json_get_figure(shown, "unfiltered");
    cli_print("A profile%s%s: %s", event ? " of the event " : "", event ? event : "", amount_of(pool, shown, total));
    if (json_array_size(events) == 0)
        cli_print(" %s", unit ? unit : "samples");
    if (json_get_figure(shown, "seconds") > 0)
        cli_print(" in %s", phrase_duration(pool, json_get_figure(shown, "seconds")));
    if (total < unfiltered) {
        json_t *count = NULL;
        cli_print(" after filtering, %s before", amount_of(pool, shown, unfiltered));
        json_object_foreach(json_object_get(shown, "buckets"), key, count) {
            if (json_number_value(count) > 0) {
                cli_print("%s%s %s", separator, key, amount_of(pool, shown, json_number_value(count)));
                separator = ", ";
            }
        }
        cli_print(")");
    }
    for (size_t i = 0; json_array_size(events) > 1 && i < json_array_size(events); i++)
        cli_print("%s%s", i ? ", " : "\nIts events: ", json_string_value(json_array_get(events, i)));
    cli_print("\n");
}

static void print_labels(Pool *pool, const json_t *shown) {
    const json_t *labels = json_object_get(shown, "labels");
    size_t count = MIN(json_array_size(labels), LABELS_PRINTED);
    if (count > 0)
        cli_print("\n%20s  Label, of %" G_GINT64_FORMAT " that --label can choose\n", "Total",
                  json_get_integer(shown, "label_count"));
    for (size_t i = 0; i < count; i++) {
        print_share(pool, shown, json_get_figure(json_array_get(labels, i), "total"),
                    json_get_figure(shown, "unfiltered"));
        cli_print("  %s\n", json_get_text(json_array_get(labels, i), "label"));
    }
}

static void print_profile(const json_t *shown) {
    g_autoptr(GStringChunk) pool = g_string_chunk_new(1 << 12);
    const json_t *windows = json_object_get(shown, "windows");
    print_totals(pool, shown);
    if (windows)
        cli_print("From %s to %s: %s of %s\n%s", json_get_text(windows, "from"), json_get_text(windows, "to"),
                  phrase_count(pool, json_get_integer(windows, "count"), "window"),
                  phrase_count(pool, json_array_size(json_object_get(windows, "targets")), "target"),
                  findings_text(pool, windows));
    bool children = json_object_get(shown, "children"), callers = json_object_get(shown, "callers");
    if (children)
        print_samples(pool, shown, "children", "Child");
    if (callers)
        print_samples(pool, shown, "callers", "Caller");
    if (!children && !callers) {
        print_samples(pool, shown, "methods", "Method");
        print_rest(shown);
        print_labels(pool, shown);
    }
    if (json_get_text(shown, "page"))
        cli_print("\nThe page is %s\n", json_get_text(shown, "page"));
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

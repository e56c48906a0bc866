#include "analysis/report/tables.h"

#include <math.h>

enum { HOT_METHODS_OPENED = 2, CHILDREN_SHOWN = 4, CHANGES_SHOWN = 40 };

static void add_cell(const Writer *w, GPtrArray *cells, const char *text) {
    g_ptr_array_add(cells, (char *)document_say(w->doc, text));
}

static const char *growth_of(const Writer *w, const json_t *sides, const char *unit) {
    double growth = sides_growth(sides);
    const char *amount = phrase_amount(w->pool, growth, unit);
    return growth > 0 ? phrase(w->pool, "+%s", amount) : amount;
}

// With no score, one method's growth makes the others' costs fall, so a fall counts for less.
static double movement(const json_t *method, const Outline *outline) {
    double growth = sides_growth(json_object_get(method, "self"));
    return fmax(fabs(growth) / (growth < 0 && outline->profiles_only ? 2 : 1), 0);
}

static bool is_blamed(const Finding *finding, const json_t *method) {
    size_t i;
    const json_t *cause;
    json_array_foreach(json_object_get(finding->benchmark, "causes"), i, cause)
        if (!cause_is_refuted(cause) && !cause_is_unexplained(cause) &&
            json_has_text(cause, "method", json_get_text(method, "name")))
            return true;
    return false;
}

static int by_movement(const void *first, const void *second, void *outline) {
    double gap = movement(*(const json_t *const *)second, outline) - movement(*(const json_t *const *)first, outline);
    return (gap > 0) - (gap < 0);
}

static GPtrArray *methods_to_list(const Writer *w, const Finding *finding) {
    GPtrArray *listed = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    size_t i;
    json_t *method;
    json_array_foreach(json_object_get(finding->benchmark, "methods"), i, method)
        g_ptr_array_add(is_blamed(finding, method) ? listed : others, method);
    g_ptr_array_sort_with_data(others, by_movement, (void *)w->outline);
    size_t most = w->detail->brief ? 2 * w->detail->methods : G_MAXSIZE; // a watched class may have many
    for (i = 0; i < others->len && listed->len < most; i++)
        if (listed->len < w->detail->methods || json_get_flag(others->pdata[i], "watched"))
            g_ptr_array_add(listed, others->pdata[i]);
    return listed;
}

static const char *remarks_on(const Writer *w, const json_t *method) {
    const char *text = json_has_text(method, "change", "same") ? NULL : json_get_text(method, "change");
    text = phrase_join(w->pool, text, ", ", json_get_flag(method, "changed_file") ? "in a changed file" : NULL);
    if (json_get_text(method, "file"))
        text = phrase_join(w->pool, text, ", ",
                           phrase_name(w->pool, phrase_place(w->pool, json_get_text(method, "file"),
                                                             json_get_integer(method, "line"))));
    return phrase_join(w->pool, text, ", ", json_get_flag(method, "watched") ? "watched" : NULL);
}

static void write_children(const Writer *w, const json_t *method, const char *unit) {
    const json_t *children = json_object_get(method, "children");
    const char *list = "";
    for (size_t i = 0; i < MIN(json_array_size(children), CHILDREN_SHOWN); i++) {
        const json_t *child = json_array_get(children, i);
        list = phrase_join(w->pool, list, "; ",
                           phrase(w->pool, "%s %s", phrase_method(w->pool, json_get_text(child, "name")),
                                  phrase_sides(w->pool, json_object_get(child, "inclusive"), unit)));
    }
    if (*list)
        document_item(w->doc,
                      document_say(w->doc, phrase(w->pool, "%s calls %s.",
                                                  phrase_method(w->pool, json_get_text(method, "name")), list)));
}

void table_of_methods(const Writer *w, const Finding *finding) {
    static const Column COLUMNS[] = {{"Method", false}, {"Self, base", true},   {"Self, head", true},
                                     {"Change", true},  {"With callees", true}, {"Note", false}};
    const char *unit = json_get_text(finding->benchmark, "cost_unit");
    g_autoptr(GPtrArray) methods = methods_to_list(w, finding);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (guint i = 0; i < methods->len; i++) {
        const json_t *method = methods->pdata[i];
        const json_t *self = json_object_get(method, "self");
        add_cell(w, cells, phrase_clip(w->pool, phrase_method(w->pool, json_get_text(method, "name")), 64));
        add_cell(w, cells, phrase_amount(w->pool, json_get_figure(self, "base"), unit));
        add_cell(w, cells, phrase_amount(w->pool, json_get_figure(self, "head"), unit));
        add_cell(w, cells, growth_of(w, self, unit));
        add_cell(w, cells, growth_of(w, json_object_get(method, "inclusive"), unit));
        add_cell(w, cells, remarks_on(w, method));
    }
    document_table(w->doc, COLUMNS, G_N_ELEMENTS(COLUMNS), cells);
    for (guint i = 0; i < methods->len && !w->detail->brief; i++)
        if (i < HOT_METHODS_OPENED || is_blamed(finding, methods->pdata[i]) ||
            json_get_flag(methods->pdata[i], "watched"))
            write_children(w, methods->pdata[i], unit);
}

void table_of_buckets(const Writer *w, const json_t *benchmark) {
    static const Column COLUMNS[] = {{"Samples in", false}, {"Base", true}, {"Head", true}, {"Change", true}};
    const char *unit = json_get_text(benchmark, "cost_unit");
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    size_t i;
    const json_t *bucket;
    json_array_foreach(json_object_get(benchmark, "buckets"), i, bucket) {
        double base = json_get_figure(bucket, "base"), head = json_get_figure(bucket, "head");
        if (!(base > 0 || head > 0))
            continue;
        add_cell(w, cells, phrase_key(w->pool, json_get_text(bucket, "name")));
        add_cell(w, cells, phrase_amount(w->pool, base, unit));
        add_cell(w, cells, phrase_amount(w->pool, head, unit));
        add_cell(w, cells, growth_of(w, bucket, unit));
    }
    document_table(w->doc, COLUMNS, G_N_ELEMENTS(COLUMNS), cells);
}

static const char *calls_of(const Writer *w, const json_t *change, const char *key, const char *sign) {
    const json_t *calls = json_object_get(change, key);
    const char *list = "";
    for (size_t i = 0; i < MIN(json_array_size(calls), 2); i++)
        list = phrase_join(
            w->pool, list, " ",
            phrase(w->pool, "%s%s", sign, phrase_method(w->pool, json_string_value(json_array_get(calls, i)))));
    return json_array_size(calls) > 2 ? phrase(w->pool, "%s (%s%zu more)", list, sign, json_array_size(calls) - 2)
                                      : list;
}

void table_of_changes(const Writer *w) {
    static const Column COLUMNS[] = {
        {"Method", false}, {"Change", false}, {"Bytes", true}, {"Source", false}, {"Calls", false}};
    const GPtrArray *changes = w->outline->changes;
    bool is_the_answer = w->outline->count == 0 && !w->outline->run; // between two jars
    size_t limit = is_the_answer ? G_MAXSIZE : MIN(w->detail->items, CHANGES_SHOWN);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (size_t i = 0; i < MIN(changes->len, limit); i++) {
        const json_t *change = changes->pdata[i];
        add_cell(w, cells, phrase_method(w->pool, json_get_text(change, "name")));
        add_cell(w, cells, json_get_text(change, "change"));
        add_cell(w, cells, phrase_sides(w->pool, json_object_get(change, "size"), NULL));
        g_ptr_array_add(cells, (char *)writer_place(w, change));
        add_cell(w, cells,
                 phrase_join(w->pool, calls_of(w, change, "calls_added", "+"), " ",
                             calls_of(w, change, "calls_removed", "-")));
    }
    document_table(w->doc, COLUMNS, G_N_ELEMENTS(COLUMNS), cells);
    writer_rest(w, changes->len, limit);
}

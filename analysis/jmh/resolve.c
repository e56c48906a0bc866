#include "analysis/jmh/resolve.h"

#include "analysis/error.h"
#include "analysis/jmh/spelling.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

#define NAMED_CANDIDATES 6
#define SUGGESTIONS 20 // each costs a pass over the jar's names

static const Benchmark *case_at(const GPtrArray *cases, guint index) {
    return ((const BenchCase *)cases->pdata[index])->benchmark;
}

// JMH's table shortens packages: "o.e.SerialBench.write".
static bool abbreviates(const char *full, const char *name) {
    g_auto(GStrv) parts = g_strsplit(full, ".", -1);
    g_auto(GStrv) typed = g_strsplit(name, ".", -1);
    guint count = g_strv_length(parts), given = g_strv_length(typed);
    for (guint i = 1; i <= given && given <= count; i++) {
        const char *part = parts[count - i], *word = typed[given - i];
        if (!g_str_equal(part, word) && (i <= 2 || strlen(word) != 1 || *word != *part))
            return false;
    }
    return given > 2 && given <= count;
}

static bool matches_in_any_case(const char *full, const char *name) {
    g_autofree char *lower_full = g_ascii_strdown(full, -1), *lower = g_ascii_strdown(name, -1);
    return benchmark_name_matches(lower_full, lower);
}

static bool is_whole(const char *full, const char *name) {
    return g_str_equal(full, name);
}

static bool in_suite(const char *full, const ResolveHints *hints) {
    return !hints->match || g_regex_match(hints->match, full, 0, NULL);
}

// The families that fit in the strictest way that any does.
static GPtrArray *fitting_families(const char *name, const Catalogue *catalogue, const ResolveHints *hints) {
    static bool (*const tests[])(const char *, const char *) = {is_whole, benchmark_name_matches, abbreviates,
                                                                matches_in_any_case};
    const GPtrArray *candidates = catalogue_candidates(catalogue, name);
    GPtrArray *fitting = g_ptr_array_new();
    for (size_t t = 0; candidates && t < G_N_ELEMENTS(tests) && fitting->len == 0; t++) {
        for (guint i = 0; i < candidates->len; i++) {
            Family *family = candidates->pdata[i];
            if (tests[t](family->name, name) && in_suite(family->name, hints))
                g_ptr_array_add(fitting, family);
        }
    }
    return fitting;
}

// As many of the full name's last parts as `name` has.
static const char *same_tail(const char *full, const char *name) {
    const char *tail = full + strlen(full);
    for (const char *part = name; part && tail; part = strchr(part + 1, '.'))
        tail = memrchr(full, '.', tail - full);
    return tail ? tail + 1 : full;
}

static void refuse_unknown(const char *name, Catalogue *catalogue, const ResolveHints *hints, GError **err) {
    if (!err || catalogue->misses++ >= SUGGESTIONS) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "the jar has no benchmark `%s`", name);
        return;
    }
    const char *nearest = "none";
    size_t least = G_MAXSIZE;
    for (guint i = 0; *name && i < catalogue->families->len; i++) {
        const char *full = ((const Family *)catalogue->families->pdata[i])->name;
        size_t distance = text_distance(name, same_tail(full, name));
        if (distance < least) {
            least = distance;
            nearest = full;
        }
    }
    if (least == 0 && !in_suite(nearest, hints))
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s is in the jar, but its suite's `match` is `%s`",
                    nearest, g_regex_get_pattern(hints->match));
    else
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "the jar has no benchmark `%s`; the nearest is %s", name,
                    nearest);
}

static Family *find_family(const char *name, Catalogue *catalogue, const ResolveHints *hints, GError **err) {
    g_autoptr(GPtrArray) fitting = fitting_families(name, catalogue, hints);
    guint count = fitting->len;
    if (count == 1)
        return fitting->pdata[0];
    if (count == 0) {
        refuse_unknown(name, catalogue, hints, err);
        return NULL;
    }
    const char *names[NAMED_CANDIDATES + 1] = {NULL};
    for (guint i = 0; i < MIN(count, NAMED_CANDIDATES); i++)
        names[i] = ((const Family *)fitting->pdata[i])->name;
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_AMBIGUOUS,
                "`%s` could be any of %u benchmarks (%s%s); choose with `match` under `suites`, or with --bench", name,
                count, list, count > NAMED_CANDIDATES ? ", ..." : "");
    return NULL;
}

// The parameters that have this value in some case, with the value as the jar spells it.
static json_t *owners_of(const char *value, const Family *own, const json_t *given) {
    const char *meant = g_str_equal(value, "on") ? "true" : g_str_equal(value, "off") ? "false" : value, *key = NULL;
    json_t *owners = json_object(), *listed = NULL;
    for (int pass = 0; pass < 2 && json_object_size(owners) == 0; pass++)
        json_object_foreach(own->values, key, listed)
            if (!json_object_get(given, key) && json_object_get(listed, pass ? meant : value))
                json_object_set(owners, key, json_object_get(listed, pass ? meant : value));
    return owners;
}

static bool apply_value(const char *value, const Family *own, const ResolveHints *hints, json_t *given, GError **err) {
    json_t *alias = json_object_get(hints->aliases, value), *declared = case_at(own->cases, 0)->params;
    if (json_is_object(alias))
        return json_object_update_missing(given, alias) == 0;
    g_autoptr(json_t) owners = owners_of(value, own, given);
    if (json_object_size(owners) == 0 && json_object_size(declared) == 1 && json_object_size(given) == 0)
        json_object_set_new(owners, json_object_iter_key(json_object_iter(declared)), json_text(value));
    if (json_object_size(owners) == 1)
        return json_object_update(given, owners) == 0;
    bool several = json_object_size(owners) > 1;
    g_set_error(err, ANALYSIS_ERROR, several ? ANALYSIS_ERROR_AMBIGUOUS : ANALYSIS_ERROR_INPUT,
                "`%s` is a value of %s of %s; say what it stands for with `labels` under `suites`", value,
                several ? "several parameters" : "no parameter", own->name);
    return false;
}

// Values that tell their parameter go first, since that may leave one parameter for a value that several have.
static bool apply_values(const char *list, const Family *own, const ResolveHints *hints, json_t *given, GError **err) {
    g_autoptr(json_t) whole = owners_of(list, own, given);
    if (json_object_size(whole) == 1 || json_object_get(hints->aliases, list))
        return apply_value(list, own, hints, given, err);
    g_auto(GStrv) values = g_strsplit(list, ",", -1);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    for (char **value = values; *value; value++)
        if (*text_strip(*value) && !apply_value(*value, own, hints, given, NULL))
            g_ptr_array_add(left, *value);
    for (guint i = 0; i < left->len; i++)
        if (!apply_value(left->pdata[i], own, hints, given, err))
            return false;
    return true;
}

static bool check_declared(json_t *given, const BenchCase *item, GError **err) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(given, key, value) {
        if (!item->needs_params && !json_object_get(item->benchmark->params, key)) {
            g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s has no parameter `%s`", item->benchmark->name,
                        key);
            return false;
        }
    }
    return true;
}

static void add_defaults(json_t *given, const BenchCase *item, const json_t *defaults) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)defaults, key, value)
        if (!json_object_get(given, key) && (item->needs_params || json_object_get(item->benchmark->params, key)))
            json_object_set(given, key, value);
}

static GPtrArray *expand(Family *own, JmhMode mode, json_t *given) {
    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_free);
    const GPtrArray *spread = family_spread(own, given, mode != JMH_MODE_UNKNOWN);
    for (guint i = 0; i < spread->len; i++) {
        const Benchmark *listed = case_at(spread, i);
        g_autoptr(json_t) params = json_copy(listed->params);
        json_object_update(params, given);
        g_ptr_array_add(found, benchmark_new(listed->name, mode ? mode : listed->mode, params));
    }
    return found;
}

static json_t *as_declared(const json_t *params, const Family *own) {
    json_t *declared = json_object(), *value = NULL;
    const char *key = NULL;
    json_object_foreach((json_t *)params, key, value) {
        const char *name = spelling_among(own->values, key);
        const char *text = spelling_among(json_object_get(own->values, name), json_string_value(value));
        json_object_set_new(declared, name, json_text(text));
    }
    return declared;
}

GPtrArray *resolve_row(const Benchmark *row, Catalogue *catalogue, const ResolveHints *hints, GError **err) {
    hints = hints ? hints : &(const ResolveHints){0};
    g_auto(GStrv) parts = pattern_groups(PATTERN("(?s)^([^\\[(]*+)(?:[\\[(](.*)[\\])]\\h*+$)?"), row->name);
    g_autofree char *name = pattern_replace(PATTERN("::|[#/]"), parts ? text_strip(parts[1]) : row->name, ".");
    Family *own = find_family(name, catalogue, hints, err);
    if (!own)
        return NULL;
    g_autoptr(json_t) given = as_declared(row->params, own);
    if (!check_declared(given, own->cases->pdata[0], err) ||
        (parts && *parts[2] && !apply_values(parts[2], own, hints, given, err)))
        return NULL;
    add_defaults(given, own->cases->pdata[0], hints->params);
    return expand(own, row->mode, given);
}

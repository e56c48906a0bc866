#include "analysis/jmh/declared.h"

#include "analysis/jmh/benchlist_line.h"
#include "analysis/jmh/source_types.h"
#include "analysis/text/pattern.h"

#include <string.h>

enum { LONGEST_LINEAGE = 16, MOST_STATES = 64 };

struct Declared {
    GPtrArray *types;    // SourceType
    GHashTable *by_name; // a simple name, to a GPtrArray of them
    GHashTable *harness; // a set of paths
    GHashTable *files;   // a benchmark's name, to a GPtrArray of paths
    GPtrArray *cases;
};

static GHashTable *lists_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static void lists_add(GHashTable *lists, const char *key, void *value) {
    if (!g_hash_table_contains(lists, key))
        g_hash_table_insert(lists, g_strdup(key), g_ptr_array_new());
    if (!g_ptr_array_find(g_hash_table_lookup(lists, key), value, NULL))
        g_ptr_array_add(g_hash_table_lookup(lists, key), value);
}

Declared *declared_new(void) {
    Declared *declared = g_new(Declared, 1);
    *declared = (Declared){g_ptr_array_new_with_free_func((GDestroyNotify)source_type_free), lists_new(),
                           g_hash_table_new(g_str_hash, g_str_equal), lists_new(), NULL};
    return declared;
}

void declared_free(Declared *declared) {
    g_clear_pointer(&declared->cases, g_ptr_array_unref);
    g_hash_table_unref(declared->files);
    g_hash_table_unref(declared->harness);
    g_hash_table_unref(declared->by_name);
    g_ptr_array_unref(declared->types);
    g_free(declared);
}

bool declared_concerns(const Declared *declared, const char *text) {
    if (strstr(text, "org.openjdk.jmh.") || strstr(text, "kotlinx.benchmark."))
        return true;
    if (declared->types->len == 0)
        return false;
    g_autoptr(GMatchInfo) match = NULL;
    const GRegex *extension = PATTERN("(?-i)\\bclass\\s[^{;]{1,300}?(?:\\bextends\\s+|:\\s*)(?:\\w+\\.)*(\\w+)");
    for (g_regex_match(extension, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *parent = g_match_info_fetch(match, 1);
        if (g_hash_table_contains(declared->by_name, parent))
            return true;
    }
    return false;
}

static bool has_member(const SourceType *type, const char *annotation) {
    for (guint i = 0; i < type->members->len; i++)
        if (json_object_get(((const SourceMember *)type->members->pdata[i])->annotations, annotation))
            return true;
    return false;
}

void declared_read(Declared *declared, const char *path, const char *text) {
    guint first = declared->types->len;
    source_types_read(declared->types, path, text);
    for (guint i = first; i < declared->types->len; i++) {
        SourceType *type = declared->types->pdata[i];
        lists_add(declared->by_name, type->simple, type);
        if (json_object_get(type->annotations, "State") || has_member(type, "Benchmark"))
            g_hash_table_add(declared->harness, type->path);
    }
}

// Of the types of that name, the one whose file lies nearest to that of `user`.
static const SourceType *find_type(const Declared *declared, const SourceType *user, const char *simple) {
    const GPtrArray *alike = simple ? g_hash_table_lookup(declared->by_name, simple) : NULL;
    const SourceType *best = NULL;
    for (size_t i = 0, longest = 0; alike && i < alike->len; i++) {
        const SourceType *type = alike->pdata[i];
        size_t shared = 0;
        while (type->path[shared] && type->path[shared] == user->path[shared])
            shared++;
        if (type != user && (!best || shared > longest)) {
            best = type;
            longest = shared;
        }
    }
    return best;
}

// The type, then what it extends.
static GPtrArray *lineage_of(const Declared *declared, const SourceType *type) {
    GPtrArray *lineage = g_ptr_array_new();
    for (; type && lineage->len < LONGEST_LINEAGE; type = find_type(declared, type, type->parent))
        g_ptr_array_add(lineage, (void *)type);
    return lineage;
}

// One benchmark method, as a class has it.
typedef struct {
    const Declared *declared;
    const GPtrArray *lineage;
    const SourceMember *method;
} Subject;

static const json_t *values_of(const Subject *subject, const char *annotation, const char *key) {
    const json_t *values = json_object_get(json_object_get(subject->method->annotations, annotation), key);
    for (guint i = 0; !values && i < subject->lineage->len; i++) {
        const SourceType *type = subject->lineage->pdata[i];
        values = json_object_get(json_object_get(type->annotations, annotation), key);
    }
    return values;
}

// A string without its quotes, a number without its marks, or what a constant stands for.
static char *evaluate(const Subject *subject, const json_t *value) {
    const char *word = json_string_value(value), *literal = NULL;
    const GPtrArray *places[] = {subject->lineage, subject->declared->types};
    for (size_t place = 0; g_ascii_isalpha(*word) && place < G_N_ELEMENTS(places); place++)
        for (guint i = 0; !literal && i < places[place]->len; i++)
            literal = json_get_text(((const SourceType *)places[place]->pdata[i])->constants, word);
    word = literal ? literal : word;
    if (*word == '"')
        return g_strndup(word + 1, MAX(strlen(word), 2) - 2);
    return g_ascii_isdigit(*word) ? pattern_replace(PATTERN("_|L$"), word, "") : g_strdup(word);
}

static char *value_of(const Subject *subject, const char *annotation, const char *key) {
    const json_t *value = json_array_get(values_of(subject, annotation, key), 0);
    return value ? evaluate(subject, value) : NULL;
}

static void set_field(json_t *entry, size_t field, char *text) {
    json_array_set_new(entry, field, json_text(text));
    g_free(text);
}

// A phase's time follows its count.
static void set_phase(json_t *entry, size_t field, const Subject *subject, const char *annotation) {
    g_autofree char *time = value_of(subject, annotation, "time"), *unit = value_of(subject, annotation, "timeUnit");
    const char *short_unit = !unit                               ? "s"
                             : g_str_equal(unit, "MILLISECONDS") ? "ms"
                             : g_str_equal(unit, "MICROSECONDS") ? "us"
                             : g_str_equal(unit, "NANOSECONDS")  ? "ns"
                             : g_str_equal(unit, "MINUTES")      ? "min"
                                                                 : "s";
    set_field(entry, field, value_of(subject, annotation, "iterations"));
    set_field(entry, field + 1, time ? g_strdup_printf("%s %s", time, short_unit) : NULL);
}

static json_t *param_values(const Subject *subject, const SourceType *owner, const SourceMember *field) {
    const json_t *given = json_object_get(json_object_get(field->annotations, "Param"), "value");
    const SourceType *type = find_type(subject->declared, owner, field->types->len ? field->types->pdata[0] : NULL);
    if (!given && type && type->enum_members)
        return json_copy(type->enum_members);
    json_t *values = json_array();
    for (size_t i = 0; i < json_array_size(given); i++) {
        g_autofree char *value = evaluate(subject, json_array_get(given, i));
        json_array_append_new(values, json_text(value));
    }
    return values;
}

static void add_states(const Declared *declared, const SourceType *user, const GPtrArray *names, GPtrArray *states) {
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(GPtrArray) lineage = lineage_of(declared, find_type(declared, user, names->pdata[i]));
        for (guint at = 0; at < lineage->len && states->len < MOST_STATES; at++)
            if (!g_ptr_array_find(states, lineage->pdata[at], NULL))
                g_ptr_array_add(states, lineage->pdata[at]);
    }
}

// Those of its class, of the states that it takes, and of those that their fixtures take.
static json_t *params_of(const Subject *subject) {
    g_autoptr(GPtrArray) states = g_ptr_array_copy((GPtrArray *)subject->lineage, NULL, NULL);
    add_states(subject->declared, states->pdata[0], subject->method->types, states);
    json_t *params = json_object();
    for (guint i = 0; i < states->len; i++) {
        const SourceType *state = states->pdata[i];
        for (guint at = 0; at < state->members->len; at++) {
            const SourceMember *member = state->members->pdata[at];
            if (json_object_get(member->annotations, "Param") && !json_object_get(params, member->name))
                json_object_set_new(params, member->name, param_values(subject, state, member));
            else if (json_object_get(member->annotations, "Setup"))
                add_states(subject->declared, state, member->types, states);
        }
    }
    return params;
}

static void add_entries(Declared *declared, const Subject *subject, json_t *entries) {
    const SourceType *type = subject->lineage->pdata[0];
    const json_t *group = json_object_get(json_object_get(subject->method->annotations, "Group"), "value");
    g_autofree char *method = group ? evaluate(subject, json_array_get(group, 0)) : g_strdup(subject->method->name);
    g_autofree char *name = g_strjoin(".", type->name, method, NULL);
    g_autoptr(json_t) entry = json_array();
    while (json_array_size(entry) < FIELD_COUNT)
        json_array_append_new(entry, json_null());
    set_field(entry, FIELD_CLASS, g_strdup(type->name));
    set_field(entry, FIELD_METHOD, g_strdup(method));
    set_field(entry, FIELD_THREADS, value_of(subject, "Threads", "value"));
    set_phase(entry, FIELD_WARMUP_ITERATIONS, subject, "Warmup");
    set_phase(entry, FIELD_MEASUREMENT_ITERATIONS, subject, "Measurement");
    json_array_set_new(entry, FIELD_PARAMS, params_of(subject));
    const json_t *modes = values_of(subject, "BenchmarkMode", "value");
    for (size_t i = 0; i < MAX(json_array_size(modes), 1); i++) {
        const char *mode = json_string_value(json_array_get(modes, i));
        bool known = g_strcmp0(mode, "All") == 0 || jmh_mode_parse(mode) != JMH_MODE_UNKNOWN;
        set_field(entry, FIELD_MODE, g_strdup(known ? mode : "Throughput"));
        json_array_append_new(entries, json_copy(entry));
    }
    lists_add(declared->files, name, type->path);
    g_hash_table_add(declared->harness, type->path);
}

static void add_benchmarks(Declared *declared, const SourceType *type, json_t *entries) {
    g_autoptr(GPtrArray) lineage = lineage_of(declared, type);
    for (guint i = 0; i < lineage->len; i++) {
        const GPtrArray *members = ((const SourceType *)lineage->pdata[i])->members;
        for (guint at = 0; at < members->len; at++)
            if (json_object_get(((const SourceMember *)members->pdata[at])->annotations, "Benchmark"))
                add_entries(declared, &(Subject){declared, lineage, members->pdata[at]}, entries);
    }
}

const GPtrArray *declared_cases(Declared *declared) {
    if (declared->cases)
        return declared->cases;
    g_autoptr(json_t) entries = json_array();
    for (guint i = 0; i < declared->types->len; i++)
        if (!((const SourceType *)declared->types->pdata[i])->is_abstract)
            add_benchmarks(declared, declared->types->pdata[i], entries);
    GPtrArray *cases = benchlist_expand(entries, NULL);
    return declared->cases = cases ? cases : g_ptr_array_new();
}

const GPtrArray *declared_files(Declared *declared, const char *benchmark) {
    declared_cases(declared);
    return g_hash_table_lookup(declared->files, benchmark);
}

bool declared_is_harness(const Declared *declared, const char *path) {
    return g_hash_table_contains(declared->harness, path);
}

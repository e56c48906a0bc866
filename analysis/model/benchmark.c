#include "analysis/model/benchmark.h"

#include "analysis/text/phrase.h"
#include "analysis/text/text.h"

#include <string.h>

#define SLUG_READABLE_LENGTH 70

static const char *const MODE_NAMES[][2] = {
    [JMH_MODE_THROUGHPUT] = {"thrpt", "Throughput"},
    [JMH_MODE_AVERAGE] = {"avgt", "AverageTime"},
    [JMH_MODE_SAMPLE] = {"sample", "SampleTime"},
    [JMH_MODE_SINGLE_SHOT] = {"ss", "SingleShotTime"},
    [JMH_MODE_SCENARIO] = {"scenario"},
};

const char *jmh_mode_name(JmhMode mode) {
    return MODE_NAMES[mode][0];
}

JmhMode jmh_mode_parse(const char *name) {
    g_autofree char *word = g_strstrip(g_strdelimit(g_strdup(name ? name : ""), ".", ' '));
    for (JmhMode mode = JMH_MODE_THROUGHPUT; mode <= JMH_MODE_SINGLE_SHOT; mode++)
        if (g_ascii_strcasecmp(word, MODE_NAMES[mode][0]) == 0 || g_ascii_strcasecmp(word, MODE_NAMES[mode][1]) == 0)
            return mode;
    return JMH_MODE_UNKNOWN;
}

JmhMode stored_mode_parse(const char *name) {
    return g_strcmp0(name, jmh_mode_name(JMH_MODE_SCENARIO)) == 0 ? JMH_MODE_SCENARIO : jmh_mode_parse(name);
}

Benchmark *benchmark_new(const char *name, JmhMode mode, const json_t *params) {
    Benchmark *benchmark = g_new(Benchmark, 1);
    *benchmark = (Benchmark){.name = g_utf8_make_valid(name, -1), .mode = mode, .params = json_object()};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)params, key, value) {
        g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value)) : json_format(value, false);
        if (!json_is_null(value))
            json_object_set_new(benchmark->params, key, json_text(text));
    }
    return benchmark;
}

Benchmark *benchmark_copy(const Benchmark *benchmark) {
    return benchmark_new(benchmark->name, benchmark->mode, benchmark->params);
}

void benchmark_free(Benchmark *benchmark) {
    if (!benchmark)
        return;
    g_free(benchmark->name);
    json_decref(benchmark->params);
    g_free(benchmark);
}

gboolean benchmark_equal(const void *a, const void *b) {
    const Benchmark *x = a, *y = b;
    return x->mode == y->mode && g_str_equal(x->name, y->name) && json_equal(x->params, y->params);
}

guint benchmark_hash(const void *benchmark) {
    const Benchmark *self = benchmark;
    guint hash = g_str_hash(self->name) + self->mode;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(self->params, key, value) {
        guint pair = (g_str_hash(key) * 31 + g_str_hash(json_string_value(value))) * 0x9E3779B1U;
        hash += pair ^ pair >> 15;
    }
    return hash;
}

bool benchmark_name_matches(const char *full, const char *name) {
    size_t length = strlen(full), tail = strlen(name);
    return g_str_has_suffix(full, name) && (length == tail || full[length - tail - 1] == '.');
}

bool benchmark_is_like(const Benchmark *a, const Benchmark *b, Likeness likeness) {
    return (benchmark_name_matches(a->name, b->name) || benchmark_name_matches(b->name, a->name)) &&
           (likeness > ALIKE_BUT_FOR_PACKAGE || a->mode == b->mode) &&
           (likeness > ALIKE_BUT_FOR_MODE || json_equal(a->params, b->params));
}

char *benchmark_label(const Benchmark *benchmark) {
    GString *label = g_string_new(name_unqualified(benchmark->name));
    const char *key = NULL, *separator = " [";
    json_t *value = NULL;
    json_object_foreach(benchmark->params, key, value) {
        g_string_append_printf(label, "%s%s=%s", separator, key, json_string_value(value));
        separator = ", ";
    }
    if (json_object_size(benchmark->params) > 0)
        g_string_append_c(label, ']');
    return g_string_free(label, FALSE);
}

char *benchmark_slug(const Benchmark *benchmark) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(benchmark->params, key, value)
        g_ptr_array_add(keys, (void *)key);
    g_ptr_array_sort(keys, text_order);

    const char *mode = benchmark->mode ? jmh_mode_name(benchmark->mode) : "any";
    g_autoptr(json_t) identity = json_pack("[s, s]", benchmark->name, mode);
    g_autoptr(GString) readable = g_string_new(name_unqualified(benchmark->name));
    g_string_append_printf(readable, "-%s", mode);
    for (guint i = 0; i < keys->len; i++) {
        const char *text = json_get_text(benchmark->params, keys->pdata[i]);
        json_array_append_new(identity, json_pack("[s, s]", keys->pdata[i], text));
        g_string_append_printf(readable, "-%s", text);
    }
    g_strcanon(readable->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-", '_');
    if (!g_ascii_isalnum(readable->str[0]))
        readable->str[0] = '_'; // neither hidden nor an option
    g_autofree char *text = json_format(identity, false);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strdup_printf("%.*s-%.8s", SLUG_READABLE_LENGTH, readable->str, digest);
}

json_t *benchmark_to_json(const Benchmark *benchmark) {
    return json_pack("{s:o, s:o, s:s?}", "name", json_text(benchmark->name), "params",
                     json_deep_copy(benchmark->params), "mode", jmh_mode_name(benchmark->mode));
}

Benchmark *benchmark_from_json(const json_t *object) {
    const char *name = json_get_text(object, "name");
    if (!name)
        return NULL;
    return benchmark_new(name, stored_mode_parse(json_get_text(object, "mode")), json_object_get(object, "params"));
}

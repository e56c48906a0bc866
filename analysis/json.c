#include "analysis/json.h"

#include <math.h>

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

json_t *json_textf(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return json_text(text);
}

json_t *json_figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_texts(const GPtrArray *texts) {
    json_t *array = json_array();
    for (guint i = 0; texts && i < texts->len; i++)
        json_array_append_new(array, json_text(texts->pdata[i]));
    return array;
}

json_t *json_words(char *const *words) {
    json_t *array = json_array();
    for (; *words; words++)
        json_array_append_new(array, json_text(*words));
    return array;
}

GStrv json_get_words(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            g_strv_builder_add(words, json_string_value(json_array_get(array, i)));
    return json_is_array(array) ? g_strv_builder_end(words) : NULL;
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double json_get_figure(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

gint64 json_get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool json_get_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

bool json_has_text(const json_t *object, const char *key, const char *text) {
    const char *value = json_get_text(object, key);
    return value && g_strcmp0(value, text) == 0;
}

static int append_piece(const char *piece, size_t size, void *text) {
    g_string_append_len(text, piece, (gssize)size);
    return 0;
}

char *json_format(const json_t *value, bool indent) {
    GString *text = g_string_new(NULL);
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) | (indent ? JSON_INDENT(2) : JSON_COMPACT);
    json_dump_callback(value, append_piece, text, flags);
    return g_string_free(text, FALSE);
}

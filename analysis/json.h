// jansson, made safe for outside text and unknown figures. Getters accept NULL and values of the wrong type.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// A string with invalid UTF-8 replaced; null for NULL.
json_t *json_text(const char *text);
json_t *json_textf(const char *format, ...) G_GNUC_PRINTF(1, 2);

// A number; null for NaN and the infinities.
json_t *json_figure(double value);

// An array of the strings in `texts`, which may be NULL.
json_t *json_texts(const GPtrArray *texts);

// The same for a list that ends with NULL; and the way back, which gives NULL if the key holds no array.
json_t *json_words(char *const *words);
GStrv json_get_words(const json_t *object, const char *key);

const char *json_get_text(const json_t *object, const char *key); // borrowed; NULL if absent
double json_get_figure(const json_t *object, const char *key);    // NaN if absent
gint64 json_get_integer(const json_t *object, const char *key);   // 0 if absent
bool json_get_flag(const json_t *object, const char *key);        // false if absent

// Whether the object has that key with exactly that string.
bool json_has_text(const json_t *object, const char *key, const char *text);

// The value as text, on one line or indented. Free it with g_free.
char *json_format(const json_t *value, bool indent);

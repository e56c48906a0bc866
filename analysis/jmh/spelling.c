#include "analysis/jmh/spelling.h"

#include "analysis/text/text.h"

#include <string.h>

char *spelling_plain(const char *text) {
    char *plain = text_plain_blanks(g_ascii_strdown(text, -1)), *point = plain + strspn(plain, "-0123456789");
    if (point > plain && (g_str_equal(point, ".0") || g_str_equal(point, ",0")))
        *point = '\0';
    return plain;
}

json_t *spelling_plain_params(const json_t *params) {
    json_t *plain = json_object(), *value = NULL;
    const char *key = NULL;
    json_object_foreach((json_t *)params, key, value) {
        g_autofree char *name = spelling_plain(key), *text = spelling_plain(json_string_value(value));
        json_object_set_new(plain, name, json_text(text));
    }
    return plain;
}

const char *spelling_among(const json_t *object, const char *text) {
    if (json_object_get(object, text))
        return text;
    g_autofree char *wanted = spelling_plain(text);
    if (json_object_get(object, wanted))
        return json_object_iter_key(json_object_iter_at((json_t *)object, wanted));
    const char *found = NULL, *key = NULL;
    json_t *value = NULL;
    size_t count = 0;
    json_object_foreach((json_t *)object, key, value) {
        if (strlen(key) > strlen(wanted) + 2 || g_ascii_strncasecmp(key, wanted, strlen(wanted)) != 0)
            continue;
        g_autofree char *plain = spelling_plain(key);
        found = g_str_equal(plain, wanted) ? key : found;
        count += found == key;
    }
    return count == 1 ? found : text;
}

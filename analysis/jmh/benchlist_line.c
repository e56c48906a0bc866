#include "analysis/jmh/benchlist_line.h"

#include "analysis/text/text.h"

#include <string.h>

static const char ARMOR[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/";

// Since JMH 1.13 a field is a tag, then strings and lists that each begin with their length: "S 4 pack L 1 6 -Xmx4g ".
// The readers move `at`, and set it to NULL at the first fault.

static size_t read_length(const char **at) {
    size_t digits = *at ? strspn(*at, G_CSET_DIGITS) : 0;
    if (digits == 0 || digits > 9 || (*at)[digits] != ' ') {
        *at = NULL;
        return 0;
    }
    size_t length = g_ascii_strtoull(*at, NULL, 10);
    *at += digits + 1;
    return length;
}

static json_t *read_string(const char **at) {
    gssize units = (gssize)read_length(at); // Java counts UTF-16
    const char *start = *at, *end = start;
    for (; end && *end && units > 0; end = g_utf8_next_char(end))
        units -= g_utf8_get_char(end) > 0xFFFF ? 2 : 1;
    if (!end || units != 0 || (*end && *end != ' ')) {
        *at = NULL;
        return json_null();
    }
    *at = *end ? end + 1 : end;
    return json_stringn(start, end - start);
}

static json_t *read_list(const char **at) {
    json_t *list = json_array();
    for (size_t count = read_length(at); count > 0 && *at; count--)
        json_array_append_new(list, read_string(at));
    return list;
}

static json_t *read_params(const char **at) {
    json_t *params = json_object();
    for (size_t count = read_length(at); count > 0 && *at; count--) {
        g_autoptr(json_t) key = read_string(at);
        json_object_set_new(params, json_string_value(key), read_list(at));
    }
    return params;
}

static json_t *read_field(const char **at) {
    char tag = **at;
    if (!tag || !strchr("ESITULAM", tag) || ((*at)[1] && (*at)[1] != ' ')) {
        *at = NULL;
        return json_null();
    }
    *at += (*at)[1] ? 2 : 1;
    if (tag == 'E')
        return json_null();
    return tag == 'M' ? read_params(at) : tag == 'L' || tag == 'A' ? read_list(at) : read_string(at);
}

static json_t *parse_tagged(const char *at) {
    g_autoptr(json_t) fields = json_array();
    while (at && json_array_size(fields) < FIELD_COUNT)
        json_array_append_new(fields, read_field(&at));
    return at ? g_steal_pointer(&fields) : NULL;
}

// Before that, fields stood between "===,===", and optional ones in brackets.

static json_t *split_list(const char *text, const char *terminator) {
    g_auto(GStrv) items = g_strsplit(text, terminator, -1);
    json_t *list = json_array();
    for (char **item = items; *item; item++)
        if (**item || item[1])
            json_array_append_new(list, json_string(*item));
    return list;
}

static json_t *split_params(const char *text) {
    g_auto(GStrv) pairs = g_strsplit(text, "===PAIR-SEP===", -1);
    json_t *params = json_object();
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) sides = g_strsplit(*pair, "===SEP-K===", 2);
        if (g_strv_length(sides) == 2)
            json_object_set_new(params, sides[0],
                                split_list(g_str_equal(sides[1], "===EMPTY===") ? "" : sides[1], "===SEP-V==="));
    }
    return params;
}

static json_t *bracketed_field(const char *text, BenchlistField field) {
    size_t length = text ? strlen(text) : 0;
    if (length <= 2 || text[0] != '[' || text[length - 1] != ']')
        return json_null();
    g_autofree char *inside = g_strndup(text + 1, length - 2);
    if (field >= FIELD_JVM_ARGS && field <= FIELD_JVM_ARGS_APPEND)
        return split_list(inside, "===SEP===");
    return field == FIELD_PARAMS ? split_params(inside) : json_string(inside);
}

static json_t *parse_separated(const char *line) {
    g_auto(GStrv) words = g_strsplit(line, "===,===", -1);
    guint count = g_strv_length(words);
    if (count < 20 || count > 22)
        return NULL;
    // The method became a field of its own in JMH 1.11.2; until then it ended the first.
    char *dot = count < 22 ? strrchr(words[0], '.') : NULL;
    if (count < 22 && !dot)
        return NULL;
    if (dot)
        *dot = '\0';
    char **rest = words + (dot ? 2 : 3);
    json_t *fields = json_pack("[s, s, s, s, o, o, n]", words[0], words[1], dot ? dot + 1 : words[2], rest[0],
                               bracketed_field(rest[2], FIELD_THREADS), split_list(rest[1], ","));
    rest += 3;
    for (BenchlistField field = FIELD_WARMUP_ITERATIONS; field < FIELD_COUNT; field++)
        json_array_append_new(fields, bracketed_field(*rest ? *rest++ : NULL, field));
    return fields;
}

json_t *benchlist_line_parse(const char *line) {
    g_autoptr(json_t) fields = g_str_has_prefix(line, "JMH ") ? parse_tagged(line + 4) : parse_separated(line);
    for (BenchlistField field = FIELD_CLASS; field <= FIELD_MODE; field++)
        if (json_string_length(json_array_get(fields, field)) == 0)
            return NULL;
    return g_steal_pointer(&fields);
}

// The armour is Base64 of UTF-16LE, but with the low bits first and in blocks of eight. NULL if this is not that.
static char *unarmor(const char *text) {
    size_t length = strspn(text, ARMOR), padding = strspn(text + length, "=");
    if (text[length + padding] || (length + padding) % 8 != 0 || (padding != 0 && padding != 2 && padding != 5))
        return NULL;
    g_autoptr(GString) wide = g_string_new(NULL);
    unsigned bits = 0, held = 0;
    for (size_t i = 0; i < length; i++) {
        bits |= (unsigned)(strchr(ARMOR, text[i]) - ARMOR) << held;
        if ((held += 6) >= 8) {
            g_string_append_c(wide, (char)(bits & 0xFF));
            bits >>= 8;
            held -= 8;
        }
    }
    return g_convert(wide->str, (gssize)wide->len, "UTF-8", "UTF-16LE", NULL, NULL, NULL);
}

static GPtrArray *parameter_values(json_t *entries) {
    GPtrArray *all = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *key = NULL;
        json_t *values = NULL;
        json_object_foreach(json_array_get(json_array_get(entries, i), FIELD_PARAMS), key, values)
            for (size_t k = 0; k < json_array_size(values); k++)
                g_ptr_array_add(all, json_array_get(values, k));
    }
    return all;
}

static bool is_mostly_ascii(const char *text) {
    glong ascii = 0;
    for (const char *at = text; *at; at++)
        ascii += !(*at & 0x80);
    return 2 * ascii > g_utf8_strlen(text, -1);
}

// The list names no version. A plain "10000000" is well-formed armour too, but has no padding and decodes to no ASCII.
void benchlist_line_unarmor(json_t *entries) {
    g_autoptr(GPtrArray) values = parameter_values(entries);
    g_autoptr(GPtrArray) decoded = g_ptr_array_new_with_free_func(g_free);
    bool armored = false;
    for (guint i = 0; i < values->len; i++) {
        const char *text = json_string_value(values->pdata[i]);
        char *plain = unarmor(text);
        if (!plain)
            return;
        g_ptr_array_add(decoded, plain);
        armored = armored || strchr(text, '=') || is_mostly_ascii(plain);
    }
    for (guint i = 0; armored && i < values->len; i++)
        json_string_set(values->pdata[i], decoded->pdata[i]);
}

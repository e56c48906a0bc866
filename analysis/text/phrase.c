#include "analysis/text/phrase.h"

#include <math.h>
#include <string.h>

enum { NAME_LIMIT = 240 };

const char *phrase_take(Pool *pool, char *text) {
    const char *kept = g_string_chunk_insert(pool, text);
    g_free(text);
    return kept;
}

const char *phrase(Pool *pool, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return phrase_take(pool, text);
}

const char *phrase_join(Pool *pool, const char *first, const char *separator, const char *second) {
    if (!first || !*first)
        return second ? second : "";
    return second && *second ? phrase(pool, "%s%s%s", first, separator, second) : first;
}

const char *phrase_clip(Pool *pool, const char *text, long limit) {
    if (!g_utf8_validate(text, -1, NULL)) // the name of a jar's entry can be in any encoding
        text = phrase_take(pool, g_utf8_make_valid(text, -1));
    if (g_utf8_strlen(text, -1) <= limit)
        return text;
    return phrase(pool, "%.*s…", (int)(g_utf8_offset_to_pointer(text, limit - 1) - text), text);
}

const char *phrase_name(Pool *pool, const char *name) {
    if (!name || !*name)
        return "";
    g_autofree char *bare = g_strdelimit(g_strdup(phrase_clip(pool, name, NAME_LIMIT)), "`", '\'');
    return phrase(pool, "`%s`", bare);
}

const char *name_unqualified(const char *name) {
    const char *method = strrchr(name, '.');
    if (!method || strpbrk(name, " /") || g_str_equal(method, ".so")) // a native frame, or a library
        return name;
    const char *dot = memrchr(name, '.', method - name);
    bool in_go = dot && (dot[1] == '(' || dot[1] == '.' || g_str_has_prefix(name, "main.") ||
                         g_str_has_prefix(name, "runtime."));
    return dot && !in_go ? dot + 1 : name;
}

const char *phrase_method(Pool *pool, const char *name) {
    return name ? phrase_name(pool, name_unqualified(name)) : "";
}

const char *phrase_place(Pool *pool, const char *path, gint64 line) {
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    return line > 0 ? phrase(pool, "%s:%" G_GINT64_FORMAT, file, line) : file;
}

const char *phrase_commit(Pool *pool, const char *commit) {
    bool is_id = commit && strspn(commit, "0123456789abcdef") == strlen(commit);
    return phrase_name(pool, is_id ? phrase(pool, "%.10s", commit) : commit);
}

const char *phrase_params(Pool *pool, const json_t *params, long limit) {
    const char *key, *text = "";
    json_t *value;
    json_object_foreach((json_t *)params, key, value)
        if (json_is_string(value))
            text = phrase_join(pool, text, ", ",
                               phrase(pool, "%s=%s", key, phrase_clip(pool, json_string_value(value), limit)));
    return text;
}

const char *phrase_sentence(Pool *pool, const char *text) {
    if (!*text)
        return "";
    int kept = (int)strlen(text + 1) - (text[1] && (g_str_has_suffix(text, ".") || g_str_has_suffix(text, ":")));
    return phrase(pool, "%c%.*s.", g_ascii_toupper(*text), kept, text + 1);
}

const char *phrase_key(Pool *pool, const char *key) {
    static const char *const WORDS[][2] = {
        {"jit_deinlining", "JIT de-inlining"}, {"algorithmic", "costlier algorithm"},
        {"measured", "measured code"},         {"fixture", "setup and teardown"},
        {"background", "background threads"},  {"gc", "garbage collection"},
        {"jvm", "JIT and VM threads"},         {"idle", "idle threads"},
    };
    for (size_t i = 0; key && i < G_N_ELEMENTS(WORDS); i++)
        if (g_str_equal(key, WORDS[i][0]))
            return WORDS[i][1];
    return key ? phrase_take(pool, g_strdelimit(g_strdup(phrase_clip(pool, key, 40)), "_", ' ')) : "";
}

const char *phrase_count(Pool *pool, size_t count, const char *noun) {
    return phrase(pool, "%s %s%s", phrase_number(pool, (double)count), noun, count == 1 ? "" : "s");
}

const char *phrase_number(Pool *pool, double value) {
    if (!isfinite(value))
        return "";
    if (fabs(value) < 999.5 || fabs(value) >= 1e15)
        return phrase(pool, "%.3g", value);
    GString *digits = g_string_new(phrase(pool, "%.0f", value));
    for (gssize at = (gssize)digits->len - 3; at > (value < 0); at -= 3)
        g_string_insert_c(digits, at, ',');
    return phrase_take(pool, g_string_free(digits, FALSE));
}

const char *phrase_percent(Pool *pool, double fraction) {
    if (!isfinite(fraction))
        return "";
    double percent = round(fraction * 1000) / 10 + 0.0; // adding zero turns -0 into 0
    if (fabs(percent) < 10)
        return phrase(pool, "%.1f%%", percent);
    return phrase(pool, "%s%%", phrase_number(pool, round(fraction * 100)));
}

const char *phrase_change(Pool *pool, double fraction) {
    const char *percent = phrase_percent(pool, fraction);
    return *percent && *percent != '-' ? phrase(pool, "+%s", percent) : percent;
}

const char *phrase_duration(Pool *pool, double seconds) {
    if (!isfinite(seconds))
        return "";
    if (seconds < 59.5)
        return phrase(pool, "%.*f s", seconds < 10, seconds);
    double whole = round(seconds);
    if (whole < 3600)
        return phrase(pool, "%.0f min %.0f s", floor(whole / 60), fmod(whole, 60));
    return phrase(pool, "%.0f h %.0f min", floor(whole / 3600), floor(fmod(whole, 3600) / 60));
}

const char *unit_symbol(const char *unit) {
    static const char *const SYMBOLS[][2] = {{"nanoseconds", "ns"}, {"bytes", "B"}, {"count", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(SYMBOLS); i++)
        if (g_strcmp0(unit, SYMBOLS[i][0]) == 0)
            return SYMBOLS[i][1];
    return unit;
}

const char *phrase_amount(Pool *pool, double value, const char *unit) {
    static const char *const LADDERS[][4] = {
        {"ns/op", "µs/op", "ms/op", "s/op"}, {"ns/s", "µs/s", "ms/s", "s/s"},     {"ns", "µs", "ms", "s"},
        {"B/s", "kB/s", "MB/s", "GB/s"},     {"B/op", "kB/op", "MB/op", "GB/op"}, {"B", "kB", "MB", "GB"}};
    if (!isfinite(value))
        return "";
    if (g_strcmp0(unit, "share") == 0)
        return phrase(pool, "%.1f%%", value * 100);
    unit = g_strcmp0(unit, "us/op") == 0 ? "µs/op" : unit; // as JMH spells it
    for (size_t i = 0; i < G_N_ELEMENTS(LADDERS); i++) {
        size_t step = 0;
        while (step < 4 && g_strcmp0(unit, LADDERS[i][step]) != 0)
            step++;
        for (; step < 3 && fabs(value) >= 999.5; unit = LADDERS[i][++step])
            value /= 1000;
        for (; step > 0 && step < 4 && value != 0 && fabs(value) < 0.9995; unit = LADDERS[i][--step])
            value *= 1000;
    }
    return phrase_join(pool, phrase_number(pool, value), " ", unit ? phrase_clip(pool, unit, 20) : NULL);
}

const char *phrase_sides(Pool *pool, const json_t *sides, const char *unit) {
    const char *base = phrase_amount(pool, json_get_figure(sides, "base"), unit);
    const char *head = phrase_amount(pool, json_get_figure(sides, "head"), unit);
    return *base || *head ? phrase(pool, "%s → %s", *base ? base : "none", *head ? head : "none") : "";
}

const char *phrase_estimate(Pool *pool, const json_t *object, const char *key, const char *(*format)(Pool *, double)) {
    const char *middle = format(pool, json_get_figure(object, key));
    const json_t *interval = json_object_get(object, "interval");
    const json_t *low = json_array_get(interval, 0), *high = json_array_get(interval, 1);
    if (!*middle || !json_is_number(low) || !json_is_number(high))
        return middle;
    return phrase(pool, "%s (%s to %s)", middle, format(pool, json_number_value(low)),
                  format(pool, json_number_value(high)));
}

double sides_growth(const json_t *sides) {
    return json_get_figure(sides, "head") - json_get_figure(sides, "base");
}

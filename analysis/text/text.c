#include "analysis/text/text.h"

#include <string.h>

#define REPLACEMENT 0xFFFD
#define COMPARED_BYTES 128

// Without a mark, mostly-ASCII UTF-16 gives itself away by a NUL in every other byte.
static const char *guess_utf16(const guchar *bytes, size_t size) {
    size_t units = MIN(size / 2, 256), little = 0, big = 0;
    for (size_t i = 0; i < units; i++) {
        little += bytes[2 * i] && !bytes[2 * i + 1];
        big += !bytes[2 * i] && bytes[2 * i + 1];
    }
    if (units < 2 || MAX(little, big) * 10 < units * 8)
        return NULL;
    return little > big ? "UTF-16LE" : "UTF-16BE";
}

const char *text_wide_encoding(const void *data, size_t size, size_t *mark) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *encoding;
    } marks[] = {
        {"\xEF\xBB\xBF", 3, NULL},   {"\xFF\xFE\0\0", 4, "UTF-32LE"}, {"\0\0\xFE\xFF", 4, "UTF-32BE"},
        {"\xFF\xFE", 2, "UTF-16LE"}, {"\xFE\xFF", 2, "UTF-16BE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (size >= marks[i].size && memcmp(data, marks[i].bytes, marks[i].size) == 0) {
            *mark = marks[i].size;
            return marks[i].encoding;
        }
    }
    *mark = 0;
    return guess_utf16(data, size);
}

static gunichar wide_unit(const guchar *bytes, size_t width, bool little) {
    gunichar unit = 0;
    for (size_t i = 0; i < width; i++)
        unit = unit << 8 | bytes[little ? width - 1 - i : i];
    return unit;
}

// By hand, since iconv gives up at the first lone surrogate.
size_t text_append_wide(GString *out, const void *data, size_t size, const char *encoding) {
    const guchar *bytes = data;
    size_t width = g_str_has_prefix(encoding, "UTF-32") ? 4 : 2, at = 0;
    bool little = g_str_has_suffix(encoding, "LE");
    for (; at + width <= size; at += width) {
        gunichar c = wide_unit(bytes + at, width, little);
        if (width == 2 && (c & 0xFC00) == 0xD800) {
            if (at + 4 > size)
                break;
            gunichar low = wide_unit(bytes + at + 2, 2, little);
            if ((low & 0xFC00) == 0xDC00) {
                c = 0x10000 + ((c & 0x3FF) << 10) + (low & 0x3FF);
                at += 2;
            }
        }
        g_string_append_unichar(out, g_unichar_validate(c) ? c : REPLACEMENT);
    }
    return at;
}

static gunichar from_windows_1252(guchar byte) {
    static const gunichar2 high[] = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                     0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                     0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                     0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? high[byte - 0x80] : byte;
}

// Marks also turn up in the middle of files that were joined with `cat`.
static void drop_marks_and_returns(char *text) {
    char *to = text;
    for (const char *at = text; *at; at++) {
        if (at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF')
            at += 2;
        else if (*at != '\r')
            *to++ = *at;
        else if (at[1] != '\n' && !(at[1] == '\r' && at[2] == '\n'))
            *to++ = '\n';
    }
    *to = '\0';
}

char *text_decode(const void *data, size_t size) {
    if (size == 0)
        return g_strdup("");
    size_t mark = 0;
    const char *encoding = text_wide_encoding(data, size, &mark);
    const char *at = (const char *)data + mark, *end = (const char *)data + size;
    g_autoptr(GString) narrow = g_string_new(NULL);
    if (encoding) {
        text_append_wide(narrow, at, end - at, encoding);
        at = narrow->str;
        end = at + narrow->len;
    }
    GString *text = g_string_sized_new(end - at);
    while (at < end) {
        const char *bad = NULL;
        g_utf8_validate_len(at, end - at, &bad);
        g_string_append_len(text, at, bad - at);
        if (bad == end)
            break;
        if (*bad)
            g_string_append_unichar(text, from_windows_1252(*bad));
        at = bad + 1;
    }
    drop_marks_and_returns(text->str);
    return g_string_free(text, FALSE);
}

char *text_drop_escapes(char *text) {
    char *to = strchrnul(text, '\033');
    for (const char *at = to; *at;) {
        if (at[0] == '\033' && at[1] == '[') {
            at += 2 + strspn(at + 2, "0123456789;?");
            at += g_ascii_isalpha(*at);
        } else {
            *to++ = *at++;
        }
    }
    *to = '\0';
    return text;
}

size_t text_distance(const char *a, const char *b) {
    size_t row[COMPARED_BYTES + 1], length = strnlen(b, COMPARED_BYTES);
    for (size_t k = 0; k <= length; k++)
        row[k] = k;
    for (size_t i = 0; i < COMPARED_BYTES && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= length; k++) {
            size_t replaced = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[k - 1]));
            diagonal = row[k];
            row[k] = MIN(replaced, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[length];
}

static bool is_blank(const char *at) {
    gunichar c = g_utf8_get_char(at);
    return g_unichar_isspace(c) || c == 0x200B;
}

char *text_strip(char *text) {
    char *start = text, *end = text + strlen(text);
    while (*start && is_blank(start))
        start = g_utf8_next_char(start);
    while (end > start && is_blank(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    memmove(text, start, end - start);
    text[end - start] = '\0';
    return text;
}

int text_order(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

LineReader line_reader(char *text) {
    return (LineReader){.rest = text};
}

bool line_next(LineReader *in) {
    if (!*in->rest)
        return false;
    in->line = in->rest;
    in->number++;
    char *end = strchrnul(in->line, '\n');
    in->rest = *end ? end + 1 : end;
    *end = '\0';
    return true;
}

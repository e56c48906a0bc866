#include "analysis/text/text.h"

#include "analysis/error.h"

#include <string.h>

#define COMPARED_BYTES 128

bool text_is_utf16(const void *data, size_t size) {
    return size >= 2 && (memcmp(data, "\xFF\xFE", 2) == 0 || memcmp(data, "\xFE\xFF", 2) == 0);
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
    char *text = g_utf8_make_valid(size ? data : "", (gssize)size);
    drop_marks_and_returns(text);
    return text;
}

char *text_decode_file(const void *data, size_t size, GError **err) {
    if (!text_is_utf16(data, size))
        return text_decode(data, size);
    g_autofree char *text = g_convert(data, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!text)
        g_set_error_literal(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT,
                            "it is marked as UTF-16, but is damaged or cut short; save it again, as UTF-8");
    return text ? text_decode(text, size) : NULL;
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

char *text_plain_blanks(char *text) {
    char *to = text;
    for (const char *at = text; *at; at++) {
        bool unbreakable = at[0] == '\xC2' && at[1] == '\xA0';
        at += unbreakable;
        *to++ = unbreakable ? ' ' : *at;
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

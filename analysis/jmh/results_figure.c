#include "analysis/jmh/results_format.h"
#include "analysis/text/pattern.h"

#include <math.h>
#include <string.h>

#define MAX_SIGN_BYTES 12

static const char *skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t");
        if (strncmp(at, "\u00A0", 2) != 0)
            return at;
        at += 2;
    }
}

// Skips "±" or "≈" in whatever a console made of it: "Â±", "?", "+-", "+/-", "~=", "пїЅ".
static const char *skip_sign(const char *at) {
    size_t length = 0;
    while (length < MAX_SIGN_BYTES && ((guchar)at[length] >= 0x80 || (at[length] && strchr("?~=+/-", at[length]))))
        length++;
    bool number = length == 1 && (*at == '-' || *at == '+');
    bool micro = strncmp(at, "µ", 2) == 0 || strncmp(at, "μ", 2) == 0;
    return number || micro || length == MAX_SIGN_BYTES ? at : at + length;
}

static const char *scan_unknown(const char *at, double *value) {
    static const char *const words[] = {"NaN", "Infinity", "INF", "∞", "N/A"};
    at += *at == '+' || *at == '-';
    *value = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strncasecmp(at, words[i], strlen(words[i])) == 0)
            return at + strlen(words[i]);
    return NULL;
}

static const char *scan_number(const char *at, DecimalMark mark, double *value) {
    // Up to a blank only: "5 100.000" is a count and a score.
    char word[64];
    size_t length = 0;
    for (; length + 1 < sizeof word && at[length] && (at[length] != ' ' || mark != DECIMAL_UNKNOWN); length++)
        word[length] = at[length];
    word[length] = '\0';
    if (mark == DECIMAL_UNKNOWN)
        mark = word[strspn(word, "+-0123456789")] == ',' ? DECIMAL_COMMA : DECIMAL_POINT;
    const char *end = number_scan(word, mark, value);
    return end ? at + (end - word) : scan_unknown(at, value);
}

// After "≈" comes "0", or "10" with a raised exponent. If a console lost that, the score is unknown.
static const char *scan_power(const char *at, double *value) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const char *end = at + strcspn(at, " \t");
    if (strncmp(at, "10", 2) != 0 || end == at + 2 || g_ascii_isdigit(at[2]) || at[2] == '.' || at[2] == ',')
        return scan_number(at, DECIMAL_UNKNOWN, value);
    at += at[2] == '^' ? 3 : 2;
    size_t minus = *at == '-' ? 1 : strncmp(at, "⁻", strlen("⁻")) == 0 ? strlen("⁻") : 0;
    double exponent = minus ? 0 : NAN;
    for (at += minus; at < end; at = g_utf8_next_char(at)) {
        int digit = g_ascii_digit_value(*at);
        for (int i = 0; i < 10; i++)
            digit = strncmp(at, raised[i], strlen(raised[i])) == 0 ? i : digit;
        exponent = digit < 0 ? NAN : exponent * 10 + digit;
    }
    *value = pow(10, -exponent);
    return end;
}

const char *jmh_figure_scan(const char *text, DecimalMark mark, JmhFigure *figure) {
    *figure = (JmhFigure){.score = NAN, .error = NAN};
    text = skip_blanks(text);
    const char *at = scan_number(text, mark, &figure->score);
    if (!at && skip_sign(text) > text) {
        figure->coarse = true;
        at = scan_power(skip_blanks(skip_sign(text)), &figure->score);
    }
    if (!at)
        return NULL;
    at = skip_blanks(at);
    const char *error = skip_sign(at);
    if (*error == '(' && strchr(error, ')')) // the confidence level
        error = strchr(error, ')') + 1;
    const char *end = scan_number(skip_blanks(error), mark, &figure->error);
    if (!end)
        figure->error = NAN;
    return end ? skip_blanks(end) : at;
}

char *jmh_unit_scan(const char *text) {
    char *unit = pattern_group(PATTERN("(?-i)^(\\pL++/op|ops/(?:[nuµm]?s|min|hr|day))(?!\\p{Ll}{2})"), text);
    return unit ? unit : g_strndup(text, strcspn(text, " \t,"));
}

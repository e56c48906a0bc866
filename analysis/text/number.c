#include "analysis/text/number.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define MAX_RUNS 12
#define MAX_LENGTH 400

// Runs of digits, and what stands before each: '.', ',', ' ' for any other grouping sign, or nothing.
typedef struct {
    struct {
        const char *digits;
        size_t length;
        char before;
    } runs[MAX_RUNS];
    size_t count;
    bool negative;
    const char *end;
} Digits;

static size_t digit_count(const char *text) {
    return strspn(text, "0123456789");
}

static size_t grouping_length(const char *at) {
    static const char *const signs[] = {" ", "'", "_", "\u00A0", "\u202F", "\u2009", "\u2019"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(at, signs[i]) && digit_count(at + strlen(signs[i])) == 3)
            return strlen(signs[i]);
    return 0;
}

static bool split_digits(const char *at, Digits *digits) {
    size_t sign = *at == '-' || *at == '+' ? 1 : strncmp(at, "−", strlen("−")) == 0 ? strlen("−") : 0;
    *digits = (Digits){.negative = sign && *at != '+'};
    at += sign;
    bool punctuated = false;
    for (char before = 0; digits->count < MAX_RUNS;) {
        size_t length = digit_count(at), skip = 0;
        digits->runs[digits->count].digits = at;
        digits->runs[digits->count].length = length;
        digits->runs[digits->count++].before = before;
        digits->end = at += length;
        if ((*at == '.' || *at == ',') && g_ascii_isdigit(at[1])) {
            before = *at++;
            punctuated = true;
        } else if (!punctuated && length >= 1 && length <= 3 && (skip = grouping_length(at))) {
            before = ' ';
            at += skip;
        } else {
            return length > 0 && at - digits->runs[0].digits < MAX_LENGTH;
        }
    }
    return false;
}

// The mark that the digits prove by themselves.
static DecimalMark proven_mark(const Digits *digits) {
    size_t last = digits->count - 1;
    char sign = digits->runs[last].before;
    if (sign != '.' && sign != ',')
        return DECIMAL_UNKNOWN;
    DecimalMark same = sign == '.' ? DECIMAL_POINT : DECIMAL_COMMA;
    if (last > 1)
        return digits->runs[last - 1].before != sign ? same : sign == '.' ? DECIMAL_COMMA : DECIMAL_POINT;
    size_t whole = digits->runs[0].length;
    bool may_group = digits->runs[1].length == 3 && whole >= 1 && whole <= 3 && digits->runs[0].digits[0] != '0';
    return may_group && g_ascii_tolower(*digits->end) != 'e' ? DECIMAL_UNKNOWN : same;
}

DecimalMark number_mark(const char *text) {
    Digits digits;
    return split_digits(text, &digits) ? proven_mark(&digits) : DECIMAL_UNKNOWN;
}

static size_t exponent_length(const char *at) {
    if (g_ascii_tolower(*at) != 'e')
        return 0;
    size_t sign = at[1] == '-' || at[1] == '+', length = digit_count(at + 1 + sign);
    return length > 0 && length <= 4 ? 1 + sign + length : 0;
}

const char *number_scan(const char *text, DecimalMark mark, double *value) {
    Digits digits;
    if (!split_digits(text, &digits))
        return NULL;
    if (proven_mark(&digits) != DECIMAL_UNKNOWN)
        mark = proven_mark(&digits);
    bool fraction = digits.runs[digits.count - 1].before == (mark == DECIMAL_COMMA ? ',' : '.');
    size_t whole_runs = digits.count - fraction;

    char plain[MAX_LENGTH + 16], *to = plain;
    for (size_t i = 0; i < digits.count; i++) {
        size_t length = digits.runs[i].length;
        bool lakh = length == 2 && i + 1 < whole_runs; // 12,34,567
        if (i == whole_runs)
            *to++ = '.';
        else if (i > 0 && length != 3 && !lakh)
            return NULL; // a version or an address
        to = mempcpy(to, digits.runs[i].digits, length);
    }
    size_t exponent = exponent_length(digits.end);
    to = mempcpy(to, digits.end, exponent);
    *to = '\0';
    *value = (digits.negative ? -1 : 1) * g_ascii_strtod(plain, NULL);
    return isfinite(*value) ? digits.end + exponent : NULL;
}

bool number_parse(const char *text, DecimalMark mark, double *value) {
    static const char blanks[] = " \t\r\n";
    const char *rest = number_scan(text + strspn(text, blanks), mark, value);
    return rest && !rest[strspn(rest, blanks)];
}

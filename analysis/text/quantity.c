#include "analysis/text/quantity.h"

#include "analysis/error.h"
#include "analysis/text/number.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *words; // each between two spaces
    double size;
} Unit;

static const Unit TIME_UNITS[] = {
    {" ps picosecond picoseconds ", 1e-12},
    {" ns nsec nanos nanosecond nanoseconds ", 1e-9},
    {" us µs μs " TEXT_LOST "s usec micros microsecond microseconds ", 1e-6},
    {" ms msec millis millisecond milliseconds ", 1e-3},
    {" s sec secs second seconds ", 1},
    {" m min mins minute minutes ", 60},
    {" h hr hrs hour hours ", 3600},
    {" d day days ", 86400},
    {0},
};

static const Unit PERCENT_UNITS[] = {{"  ", 1}, {" % ％ percent pct ", 0.01}, {0}};

static const Unit SIZE_UNITS[] = {
    {" b byte bytes ", 1}, {" k kb ", 1e3},      {" ki kib ", 0x1p10}, {" m mb ", 1e6},      {" mi mib ", 0x1p20},
    {" g gb ", 1e9},       {" gi gib ", 0x1p30}, {" t tb ", 1e12},     {" ti tib ", 0x1p40}, {0}};

static double unit_size(const Unit *units, const char *word) {
    g_autofree char *lower = g_ascii_strdown(word, -1);
    g_autofree char *spaced = g_strconcat(" ", lower, " ", NULL);
    for (const Unit *unit = units; unit->words && !strchr(word, ' '); unit++)
        if (strstr(unit->words, spaced))
            return unit->size;
    return NAN;
}

double duration_unit(const char *word) {
    return unit_size(TIME_UNITS, word);
}

// Reads a number and the word after it. Returns the rest, or NULL.
static const char *scan_term(const char *text, const Unit *units, double *number, double *size) {
    const char *word = number_scan(text, DECIMAL_UNKNOWN, number);
    if (!word || signbit(*number))
        return NULL;
    size_t length = strcspn(word, "0123456789");
    g_autofree char *name = g_strndup(word, length);
    *size = unit_size(units, text_strip(g_strdelimit(name, ",", ' ')));
    return word + length;
}

static char *tidy(const char *text) {
    return text_strip(text_decode(text, strlen(text)));
}

static bool refuse(const char *text, const char *what, const char *examples, GError **err) {
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "`%.60s` is not %s; write it like %s", text, what, examples);
    return false;
}

bool duration_parse(const char *text, double *seconds, GError **err) {
    g_autofree char *typed = tidy(text);
    double total = 0, number = 0, size = 0, previous = INFINITY;
    const char *at = g_str_equal(typed, "0") ? "0s" : typed;
    do {
        at = scan_term(at, TIME_UNITS, &number, &size);
        total += number * size;
        if (!at || !(size < previous) || !(total < 1e12))
            return refuse(typed, "a duration", "30s, 1m30s or 5h", err);
        previous = size;
    } while (*at);
    *seconds = total;
    return true;
}

char *duration_format(double seconds) {
    if (!(seconds > 0))
        return g_strdup("0s");
    if (seconds < 0.9995)
        return g_strdup_printf("%.3gms", MAX(seconds * 1e3, 0.001));
    if (seconds < 9.95)
        return g_strdup_printf("%.2gs", seconds);
    if (seconds < 59.5)
        return g_strdup_printf("%.0fs", seconds);
    bool hours = seconds >= 3599.5;
    double small = round(hours ? seconds / 60 : seconds), rest = fmod(small, 60), large = (small - rest) / 60;
    if (rest == 0)
        return g_strdup_printf("%.0f%c", large, hours ? 'h' : 'm');
    return g_strdup_printf("%.0f%c%02.0f%c", large, hours ? 'h' : 'm', rest, hours ? 'm' : 's');
}

bool percent_parse(const char *text, double *fraction, GError **err) {
    g_autofree char *typed = tidy(text);
    double number = 0, size = 0;
    const char *rest = scan_term(typed, PERCENT_UNITS, &number, &size);
    if (!rest || *rest || isnan(size) || (size == 1 && number >= 1))
        return refuse(typed, "a percentage", "5% or 0.05", err);
    *fraction = size == 1 ? number : number / 100;
    return true;
}

bool size_parse(const char *text, double *bytes, GError **err) {
    g_autofree char *typed = tidy(text);
    double number = 0, size = 0;
    const char *rest = scan_term(typed, SIZE_UNITS, &number, &size);
    if (!rest || *rest || !(number * size < 1e18))
        return refuse(typed, "a size", "500MB or 2GiB", err);
    *bytes = number * size;
    return true;
}

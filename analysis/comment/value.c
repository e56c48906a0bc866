#include "analysis/comment/value.h"

#include "analysis/text/pattern.h"
#include "analysis/text/quantity.h"

#include <math.h>
#include <string.h>

#define UNIT_WORD TEXT_LOST "?\\pL++"
#define NO_UNIT ((Unit){UNIT_NONE, 1, JMH_MODE_UNKNOWN})

static double prefix_scale(char prefix) {
    return prefix == 'k' || prefix == 'K' ? 1e3 : prefix == 'M' ? 1e6 : prefix == 'G' ? 1e9 : 1;
}

// What is counted in a rate: "ops", "Kops", "MiB".
static double counted_scale(const char *word) {
    if (!pattern_matches(PATTERN("^[kmg](i?B|ops?|reqs?|elems?|msgs?|[rqt]ps|Hz)$"), word))
        return 1;
    double scale = prefix_scale(g_ascii_toupper(*word));
    return word[1] == 'i' ? pow(1024, log10(scale) / 3) : scale;
}

// `over` and `under` are the two sides of a slash; either may be "".
static Unit unit_of(const char *over, const char *under) {
    double time = *over && !g_str_equal(over, "M") ? duration_unit(over) : NAN;
    double period = *under ? duration_unit(under) : NAN;
    if (isfinite(period) && isnan(time)) {
        bool operations = pattern_matches(PATTERN("^[kmg]?ops?$|^operations$"), over);
        return (Unit){UNIT_RATE, counted_scale(over) / period, operations ? JMH_MODE_THROUGHPUT : JMH_MODE_UNKNOWN};
    }
    if (isfinite(time) && isnan(period))
        return (Unit){UNIT_TIME, time, JMH_MODE_UNKNOWN};
    if (pattern_matches(PATTERN("^[kmg]?([rqt]ps|fps|iops|Hz)$"), over) && !*under)
        return (Unit){UNIT_RATE, counted_scale(over), JMH_MODE_UNKNOWN};
    if (pattern_matches(PATTERN("^(cycles|instructions|clks|insns)$"), over))
        return (Unit){UNIT_TIME, 1, JMH_MODE_UNKNOWN};
    if (pattern_matches(PATTERN("^([kmgt]i?B|B|bytes?|allocs?|counts|%|x|×)$"), over))
        return (Unit){UNIT_OTHER, 1, JMH_MODE_UNKNOWN};
    return NO_UNIT;
}

// Reads the unit at the start of the text, and returns what follows.
static const char *unit_scan(const char *text, Unit *unit) {
    g_auto(GStrv) parts =
        pattern_groups(PATTERN("^\\h*+(" UNIT_WORD "|[%×]|(?=/))(?:(?:\\h?/\\h?| per )(" UNIT_WORD "))?"), text);
    *unit = parts ? unit_of(parts[1], parts[2]) : NO_UNIT;
    return parts && unit->kind ? text + strlen(parts[0]) : text;
}

Unit unit_find(const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    // Not the "s" of "PR's", nor words of prose that are also units.
    g_regex_match(
        PATTERN("(?<![\\pL\\pN'’/_.-])(?!(?:min|m|h|d|x|b|days?|second)\\b(?!\\h?[/)]))(?<!" TEXT_LOST ")" UNIT_WORD),
        text, 0, &match);
    for (int start = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        Unit unit;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        g_autofree char *words = g_utf8_make_valid(text + start, (gssize)strnlen(text + start, 48));
        const char *rest = unit_scan(words, &unit);
        if (unit.kind && !g_ascii_isdigit(*rest))
            return unit;
    }
    return NO_UNIT;
}

Unit unit_in_heading(const char *text) {
    g_autofree char *words = pattern_replace(PATTERN("\\d\\h?\\pL++(?!\\h?/)"), text, "");
    return unit_find(words);
}

Unit unit_of_direction(Direction direction) {
    UnitKind kind = direction == DIRECTION_HIGHER_IS_BETTER  ? UNIT_RATE
                    : direction == DIRECTION_LOWER_IS_BETTER ? UNIT_TIME
                                                             : UNIT_NONE;
    return (Unit){kind, 1, JMH_MODE_UNKNOWN};
}

static Direction either(bool higher, bool lower) {
    return higher == lower ? DIRECTION_UNKNOWN : higher ? DIRECTION_HIGHER_IS_BETTER : DIRECTION_LOWER_IS_BETTER;
}

#define HIGHER "\\b(higher|bigger|larger|greater|more)"
#define LOWER "\\b(lower|smaller|less)"
#define IS                                                                                                             \
    "([ _-](scores?|values?|numbers?|results?|figures?|times?|throughput|latency|\\w++/\\w++))?"                       \
    "([ _-](is|are|=|means)[ _-]|,? the )"
#define BETTER IS "(better|faster)"
#define WORSE IS "(worse|slower)"
#define RATES "(throughput|thrpt)\\b"
#define TIMES "(latency|latencies|avgt|average time|AverageTime)\\b"

// What it says of a ratio, or of some rows only, does not hold for the scores.
Direction direction_stated(const char *text) {
    bool higher = pattern_matches(PATTERN(HIGHER BETTER "|" LOWER WORSE), text);
    bool lower = pattern_matches(PATTERN(LOWER BETTER "|" HIGHER WORSE), text);
    bool elsewhere =
        (higher || lower) &&
        pattern_matches(PATTERN("\\b(ratio|speed-?up)\\b[^.]{0,80}(" HIGHER "|" LOWER ")|(" HIGHER "|" LOWER ") for\\b"
                                "|(better|worse) for (the )?(?!" RATES "|" TIMES "|all\\b|scores?\\b|\\w++/)"),
                        text);
    return elsewhere ? DIRECTION_UNKNOWN : either(higher, lower);
}

// What is measured opens the text as a caption would, and not as the subject of a sentence.
#define OPENS(measure) "^\\W*+" measure "\\h*+($|[^\\w\\h:]|:(?!\\h*+\\d)|(in|of|per|results?|scores?|numbers)\\b)"
#define AS_MODE(measure) "\\bmode\\W++" measure "|\\b" measure " mode"

// Alone, "us" and "s" are words as well, and "Warm-up (s): 10" is a setting.
static UnitKind kind_in_label(const char *text) {
    g_autofree char *unit =
        pattern_group(PATTERN("(?|(?<![\\pL/])(?<!\\d\\h)(?<!\\d)((?:" UNIT_WORD ")(?:\\h?/\\h?| per )" UNIT_WORD ")"
                              "|(?:^|[(\\[,:]\\h*+|\\bin )(" UNIT_WORD ")\\h*+(?=[)\\],;:.]|$))(?![)\\]]?:\\h*+\\d)"),
                      text);
    return unit ? unit_find(unit).kind : UNIT_NONE;
}

// In a longer title, such as "Improve the throughput of the parser", the measure is a topic and no caption.
Direction direction_of_label(const char *text) {
    Direction stated = direction_stated(text);
    if (stated)
        return stated;
    g_autofree char *bare = pattern_replace(PATTERN("\\([^()]*+\\)"), text, "");
    bool brief = !pattern_matches(PATTERN("(\\pL\\S*+\\h\\PL*+){3}\\pL"), bare);
    UnitKind kind = kind_in_label(text);
    bool rates = pattern_matches(PATTERN(OPENS(RATES) "|" AS_MODE(RATES) "|[(:,\\p{Pd}]\\h*+" RATES), text) ||
                 (brief && pattern_matches(PATTERN("\\b" RATES), text));
    bool times =
        pattern_matches(
            PATTERN(OPENS("(" TIMES "|times?\\b|duration\\b)") "|" AS_MODE(TIMES) "|[(:,\\p{Pd}]\\h*+" TIMES), text) ||
        (brief && pattern_matches(PATTERN("\\b" TIMES), text));
    return either(kind == UNIT_RATE || rates, kind == UNIT_TIME || times);
}

Direction direction_of_sentence(const char *text) {
    Direction stated = direction_stated(text);
    if (stated || (pattern_matches(PATTERN("\\b" RATES), text) && pattern_matches(PATTERN("\\b" TIMES), text)))
        return stated;
    return either(pattern_matches(PATTERN(OPENS(RATES) "|" AS_MODE(RATES)), text),
                  pattern_matches(PATTERN(OPENS(TIMES) "|" AS_MODE(TIMES)), text));
}

// Past the marks and signs that bots put first. NULL if a word or nothing comes before any number.
static const char *find_number(const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1])))
            return at > text && at[-1] == '-' ? at - 1 : at;
        if (*at == ':' && strchr(at + 1, ':')) // an emoji's name
            at = strchr(at + 1, ':');
        else if (g_ascii_isalpha(*at))
            return NULL;
    }
    return NULL;
}

DecimalMark value_mark(const char *text) {
    const char *number = find_number(text);
    return number ? number_mark(number) : DECIMAL_UNKNOWN;
}

// A number with its multiplier and unit: "1.2k ops/s", "3 x 1e6 ops/s", "1m 30.0s".
static const char *scan_quantity(const char *text, DecimalMark mark, double *number, Unit *unit) {
    const char *at = number_scan(text, mark, number);
    if (!at)
        return NULL;
    g_auto(GStrv) factor =
        pattern_groups(PATTERN("^\\h?(?-i:([kKMG]))(?!\\pL)|^\\h?[x×]\\h?(?:1e|10\\^)(-?\\d{1,2})"), at);
    if (factor) {
        *number *= *factor[1] ? prefix_scale(*factor[1]) : pow(10, g_ascii_strtod(factor[2], NULL));
        at += strlen(factor[0]);
    }
    at = unit_scan(at, unit);
    for (Unit last = *unit, next; last.kind == UNIT_TIME && last.scale > 1; last = next) {
        double more = 0;
        const char *rest = number_scan(at + (*at == ' '), mark, &more);
        rest = rest ? unit_scan(rest, &next) : NULL;
        if (!rest || next.kind != UNIT_TIME || next.scale >= last.scale || more < 0)
            break;
        *number += more * next.scale / unit->scale;
        at = rest;
    }
    return at;
}

// Reads "0.25", "1.5%" or "300 ns" after a value. The unit of both may stand after it.
static double scan_error(const char *text, Value *value, DecimalMark mark) {
    double error = NAN;
    Unit unit = NO_UNIT;
    const char *rest = scan_quantity(text, mark, &error, &unit);
    if (!rest)
        return NAN;
    bool relative = rest[-1] == '%';
    if (!unit.kind || relative)
        unit_scan(rest + (*rest == ')'), &unit);
    if (!value->unit.kind)
        value->unit = unit;
    double scale = unit.kind == value->unit.kind ? unit.scale / value->unit.scale : 1;
    return relative ? fabs(error) / 100 : fabs(error * scale / value->number);
}

Value value_read(const char *text, DecimalMark mark) {
    Value value = {NAN, NAN, NO_UNIT};
    const char *start = find_number(text);
    const char *rest = start ? scan_quantity(start, mark, &value.number, &value.unit) : NULL;
    // A commit, a date, a time of day or a power of ten is not the number that it starts with.
    if (!rest || pattern_matches(PATTERN("^([-:]?\\d|[a-f]++\\d|⁻|" TEXT_LOST "\\d{3})"), rest))
        return (Value){NAN, NAN, NO_UNIT};
    g_autofree char *error = pattern_group(PATTERN("^[\\pL/\\h(]*?(?:" PLUS_MINUS "|\\+/?-)\\h*+(.*)"), rest);
    if (error)
        value.error = scan_error(error, &value, mark);
    return value;
}

double value_read_error(const char *text, const Value *value, DecimalMark mark) {
    Value copy = *value;
    return scan_error(text + strcspn(text, "0123456789"), &copy, mark);
}

bool value_is_absent(const char *text) {
    return pattern_matches(PATTERN("^[^a-z\\d]*+($|(n/?a|nan|none|null|new|added|removed|deleted|missing)\\b)"), text);
}

static double seconds_of(const Value *value, double factor) {
    double scaled = value->number * factor * value->unit.scale;
    return value->unit.kind == UNIT_RATE ? 1 / scaled : scaled;
}

double value_slowdown(const Value *base, const Value *head) {
    double slowdown = seconds_of(head, 1) / seconds_of(base, 1) - 1;
    return base->number > 0 && head->number > 0 && isfinite(slowdown) ? slowdown : NAN;
}

// The end of its error bar that is slowest, or fastest, in seconds.
static double extreme(const Value *value, bool slowest) {
    double error = isfinite(value->error) ? value->error : 0;
    return seconds_of(value, slowest == (value->unit.kind != UNIT_RATE) ? 1 + error : MAX(1 - error, 0));
}

bool value_errors_overlap(const Value *base, const Value *head) {
    return extreme(head, false) <= extreme(base, true);
}

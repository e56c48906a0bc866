#include "analysis/text/sniff.h"

#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

#define SAMPLED_LINES 200

static bool starts_with(const void *data, size_t size, const char magic[4]) {
    return size >= 4 && memcmp(data, magic, 4) == 0;
}

// pprof has no magic number. Its writers begin with a sample type, a sample, a mapping, a text, the time or the period,
// and small numbers follow, which in a text would be control characters.
static bool begins_like_pprof(const unsigned char *data, size_t size) {
    static const char FIRST_KEYS[] = "\x0a\x12\x1a\x32\x48\x5a";
    size_t small = 0;
    for (size_t i = 0; i < MIN(size, 48); i++)
        small += data[i] > 0 && data[i] < '\t';
    return small >= 2 && data[0] && strchr(FIRST_KEYS, data[0]);
}

static InputKind binary_kind(const void *data, size_t size) {
    bool after_launcher = size > 2 && memcmp(data, "#!", 2) == 0 && memmem(data, size, "PK\3\4", 4);
    if (starts_with(data, size, "PK\3\4") || starts_with(data, size, "PK\5\6") || after_launcher)
        return INPUT_JAR;
    if (starts_with(data, size, "\xCA\xFE\xBA\xBE"))
        return INPUT_CLASS;
    if (begins_like_pprof(data, size))
        return INPUT_PPROF;
    return starts_with(data, size, "FLR\0") ? INPUT_JFR : INPUT_UNKNOWN;
}

// A stray NUL does not make a text binary.
static bool is_binary(const unsigned char *data, size_t size) {
    size_t controls = 0, seen = MIN(size, 4096);
    for (size_t i = 0; i < seen; i++)
        controls += data[i] < '\t';
    return controls > 2 + seen / 100;
}

static bool ends_in_count(const char *line) {
    const char *count = line + strlen(line);
    while (count > line && count[-1] != ' ' && count[-1] != '\t')
        count--;
    return count > line && strspn(count, "0123456789.,eE+-") == strlen(count) && strpbrk(count, "0123456789");
}

typedef struct {
    unsigned lines, counted, stacks;
} Tally;

static Tally tally_lines(const char *text, bool cut) {
    g_autofree char *copy = g_strdup(text);
    Tally tally = {0};
    for (LineReader in = line_reader(copy); tally.lines < SAMPLED_LINES && line_next(&in);) {
        const char *line = g_strchomp(in.line);
        if (!*line || *line == '#')
            continue;
        bool nested = strchr(line, ';') != NULL;
        bool counted = ends_in_count(line) || (cut && !*in.rest && nested && !strchr(line, '"'));
        tally.lines++;
        tally.counted += counted;
        tally.stacks += counted && nested;
    }
    return tally;
}

static bool holds_results(const char *text) {
    return pattern_matches(PATTERN("\"primaryMetric\"|\"jmhVersion\"|\\A\\s*+\\[\\s*+\\]\\s*+\\z"
                                   "|# JMH (version|\\d)|# Benchmark: "
                                   "|\\bBenchmark[\"' ]*+[,;\t|][\"' ]*+Mode\\b"
                                   "|\\h(thrpt|avgt|sample|ss)\\h[^\n]{1,200}(ops/|s/op)"),
                           text);
}

static bool holds_markup(const char *text) {
    return pattern_matches(PATTERN("<table\\b|\\A\\s*+<!--|-\\h*+:?\\h*+\\|\\h*+:?-"), text);
}

InputKind sniff_kind(const void *data, size_t size) {
    size = MIN(size, SNIFF_BYTES);
    InputKind kind = binary_kind(data, size);
    if (kind != INPUT_UNKNOWN || is_binary(data, size))
        return kind;
    g_autofree char *text = text_strip(text_decode(data, size));
    if (!*text)
        return INPUT_EMPTY;
    Tally tally = tally_lines(text, size == SNIFF_BYTES);
    if (tally.stacks * 2 > tally.lines)
        return INPUT_PROFILE;
    if (holds_markup(text))
        return INPUT_COMMENT;
    if (holds_results(text))
        return INPUT_RESULTS;
    // What is left may be a profile of single frames, or one with more stray lines than stacks.
    return tally.stacks > 0 || tally.counted * 2 > tally.lines ? INPUT_PROFILE : INPUT_UNKNOWN;
}

const char *sniff_describe(InputKind kind) {
    static const char *const descriptions[] = {
        [INPUT_UNKNOWN] = "of an unknown format", [INPUT_EMPTY] = "empty",       [INPUT_COMMENT] = "a comment",
        [INPUT_RESULTS] = "a JMH result",         [INPUT_PROFILE] = "a profile", [INPUT_JFR] = "a JFR recording",
        [INPUT_PPROF] = "a pprof profile",        [INPUT_JAR] = "a jar",         [INPUT_CLASS] = "a class file",
    };
    return descriptions[kind];
}

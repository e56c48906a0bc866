// Regular expressions that are written in the source.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The literal, compiled once and kept. It ignores letter case. Subjects must be valid UTF-8.
#define PATTERN(literal)                                                                                               \
    ({                                                                                                                 \
        static GRegex *compiled;                                                                                       \
        pattern_compile(&compiled, literal);                                                                           \
    })
#define PATTERN_WORDS(list) PATTERN("(?<!\\pL)(" list ")(?!\\pL)") // any of them, as a whole word
const GRegex *pattern_compile(GRegex **cache, const char *source);

bool pattern_matches(const GRegex *pattern, const char *text);

// The first match and its groups, with "" for those that took no part; NULL if there is none.
GStrv pattern_groups(const GRegex *pattern, const char *text);

// The first group of the first match, or NULL.
char *pattern_group(const GRegex *pattern, const char *text);

// A copy of the text with every match replaced, literally.
char *pattern_replace(const GRegex *pattern, const char *text, const char *replacement);

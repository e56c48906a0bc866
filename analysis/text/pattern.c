#include "analysis/text/pattern.h"

const GRegex *pattern_compile(GRegex **cache, const char *source) {
    if (g_once_init_enter(cache)) {
        g_autoptr(GError) error = NULL;
        GRegex *compiled = g_regex_new(source, G_REGEX_CASELESS, 0, &error);
        g_assert_no_error(error);
        g_once_init_leave(cache, compiled);
    }
    return *cache;
}

bool pattern_matches(const GRegex *pattern, const char *text) {
    return g_regex_match(pattern, text, 0, NULL);
}

GStrv pattern_groups(const GRegex *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return NULL;
    int count = g_regex_get_capture_count(pattern) + 1;
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++)
        groups[i] = i < g_match_info_get_match_count(match) ? g_match_info_fetch(match, i) : g_strdup("");
    return groups;
}

char *pattern_group(const GRegex *pattern, const char *text) {
    g_auto(GStrv) groups = pattern_groups(pattern, text);
    return groups ? g_strdup(groups[1]) : NULL;
}

char *pattern_replace(const GRegex *pattern, const char *text, const char *replacement) {
    char *replaced = g_regex_replace_literal(pattern, text, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(text); // PCRE ran into one of its limits
}

#include "analysis/comment/name.h"

#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

bool name_read_params(const char *text, json_t *params) {
    g_autoptr(json_t) object = json_loads(text, 0, NULL);
    if (json_is_object(object))
        return json_object_update(params, object) == 0;
    g_autofree char *list = text_strip(pattern_replace(PATTERN("^\\h*+[{(\\[]|[})\\]]\\h*+$"), text, ""));
    if (!pattern_matches(PATTERN("^[\\pL_$][\\w$]*+(\\h?=|: )"), list))
        return false;
    // A comma or a blank ends a value only before another name.
    g_auto(GStrv) pairs = g_regex_split(PATTERN("[,;&\\h]++(?=[\\pL_$][\\w$]*+(?:\\h?=|: ))"), list, 0);
    for (char **pair = pairs; pair && *pair; pair++) {
        g_auto(GStrv) halves = pattern_groups(PATTERN("^([\\w$]++)\\h?[=:]\\h*+(?|\"(.*)\"$|(.*))"), *pair);
        if (halves && !g_str_equal(halves[2], "N/A"))
            json_object_set_new(params, halves[1], json_text(halves[2]));
    }
    return true;
}

static JmhMode take_mode(char **name) {
    const GRegex *pattern =
        PATTERN("\\h*+[(\\[](thrpt|avgt|sample|ss|Throughput|AverageTime|SampleTime|SingleShotTime)[)\\]]");
    g_autofree char *mode = pattern_group(pattern, *name), *whole = *name;
    *name = pattern_replace(pattern, whole, "");
    return jmh_mode_parse(mode);
}

static void take_params(char **name, json_t *params) {
    g_auto(GStrv) parts = pattern_groups(PATTERN("^([^\\h(\\[{=]+?)(?:\\h*+\\(\\h*+(\\{.*\\})\\h*+\\)|"
                                                 "\\h*+([(\\[{].*)|[\\h:/?,]++([\\w$]++\\h?=.*))$"),
                                         *name);
    if (parts && name_read_params(*parts[2] ? parts[2] : *parts[3] ? parts[3] : parts[4], params))
        (*name)[strlen(parts[1])] = '\0';
}

Benchmark *name_read(const char *text) {
    // Marks stand before or after a name, as characters or as ":names:".
    const GRegex *marks = PATTERN("^(?::[\\w+-]++:|[\\p{So}\\p{Sm}\\p{Mn}\\p{Cf}\\h*!])++|"
                                  "(?:\\h:[\\w+-]++:|\\h?[\\p{So}\\p{Mn}\\p{Cf}]|\\(\\))++$");
    g_autofree char *name = text_strip(pattern_replace(marks, text, ""));
    g_autoptr(json_t) params = json_object();
    JmhMode mode = take_mode(&name);
    take_params(&name, params);
    if (!pattern_matches(PATTERN("\\pL"), name) ||
        pattern_matches(PATTERN("^(total|overall|geo(metric)? ?mean|summary)$|^[^\\h:(\\[]++:(?![:\\h])"), name))
        return NULL;
    return benchmark_new(name, mode, params);
}

char *name_in_link(const char *link) {
    g_autofree char *escaped = link ? pattern_group(PATTERN("[?&;]uri=([^&#]++)"), link) : NULL;
    g_autofree char *uri = escaped ? g_uri_unescape_string(escaped, NULL) : NULL;
    if (!uri || !g_utf8_validate(uri, -1, NULL))
        return NULL;
    g_auto(GStrv) parts = pattern_groups(PATTERN("(?:^|::)([\\w$.]++)(?<!\\.java|\\.kt)::([\\w$]++)(?:\\[.*)?$"), uri);
    return parts ? g_strjoin(".", parts[1], parts[2], NULL) : NULL;
}

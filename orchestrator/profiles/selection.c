#include "orchestrator/profiles/selection.h"

#include "analysis/text/pattern.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"
#include "orchestrator/error.h"

#include <string.h>

ProfileSelection selection_of_all(void) {
    return (ProfileSelection){G_MININT64, G_MAXINT64, g_ptr_array_new_null_terminated(1, g_free, TRUE)};
}

void profile_selection_clear(ProfileSelection *selection) {
    g_clear_pointer(&selection->labels, g_ptr_array_unref);
}

bool selection_has_range(const ProfileSelection *selection) {
    return selection->from != G_MININT64 || selection->to != G_MAXINT64;
}

bool selection_add_labels(ProfileSelection *selection, const char *const *labels, GError **err) {
    for (; labels && *labels; labels++) {
        g_autofree char *label = g_utf8_make_valid(*labels, -1);
        g_auto(GStrv) parts = g_strsplit(label, "=", 2);
        if (g_strv_length(parts) != 2 || !*text_strip(parts[0])) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                        "a label is written KEY=VALUE, such as span=checkout, not `%s`", label);
            return false;
        }
        g_ptr_array_add(selection->labels, g_strconcat(parts[0], "=", text_strip(parts[1]), NULL));
    }
    return true;
}

// "90m" or "-90m" ago, "now", "14:05" today, "2026-12-01", "2026-12-01 14:05:30", with "Z" or "+01:00" or in local
// time.
static bool parse_time(const char *text, GDateTime *now, gint64 *time) {
    double ago = 0;
    if (g_ascii_strcasecmp(text, "now") == 0 || duration_parse(text + (*text == '-'), &ago, NULL)) {
        *time = g_date_time_to_unix(now) - (gint64)ago;
        return true;
    }
    g_auto(GStrv) parts = pattern_groups(
        PATTERN(
            "^(\\d{4}-\\d\\d-\\d\\d)?[T ]?(?:(\\d\\d?):(\\d\\d)(:\\d\\d(?:\\.\\d+)?)?)? ?(Z|[+-]\\d\\d:?\\d\\d)?()$"),
        text);
    if (!parts || (!*parts[1] && !*parts[2]))
        return false;
    g_autoptr(GTimeZone) zone =
        *parts[5] ? g_time_zone_new_identifier(g_ascii_isalpha(*parts[5]) ? "Z" : parts[5]) : g_time_zone_new_local();
    g_autoptr(GDateTime) there = zone ? g_date_time_to_timezone(now, zone) : NULL;
    g_autofree char *today = there ? g_date_time_format(there, "%F") : NULL;
    g_autofree char *whole =
        today ? g_strdup_printf("%sT%02d:%s%s", *parts[1] ? parts[1] : today, (int)g_ascii_strtoll(parts[2], NULL, 10),
                                *parts[3] ? parts[3] : "00", *parts[4] ? parts[4] : ":00")
              : NULL;
    g_autoptr(GDateTime) moment = whole ? g_date_time_new_from_iso8601(whole, zone) : NULL;
    *time = moment ? g_date_time_to_unix(moment) : 0;
    return moment != NULL;
}

bool selection_set_range(ProfileSelection *selection, const char *range, GError **err) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *text = g_utf8_make_valid(range, -1);
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    bool read = ends[0] && (!*text_strip(ends[0]) || parse_time(ends[0], now, &selection->from)) &&
                (!ends[1] || !*text_strip(ends[1]) || parse_time(ends[1], now, &selection->to));
    if (!read)
        g_set_error(
            err, RUN_ERROR, RUN_ERROR_USAGE,
            "`%s` is not a time range; write it like 1h for the last hour, 2h..1h, 14:00..15:00 or 2026-12-01T14:00Z..",
            text);
    else if (selection->from >= selection->to)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the range `%s` ends before it begins; put the earlier time first",
                    text);
    return read && selection->from < selection->to;
}

char *operand_path(const char *operand) {
    for (const char *end = operand + strlen(operand); end; end = memrchr(operand, '@', end - operand)) {
        g_autofree char *path = g_strndup(operand, end - operand);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_strdup(operand);
}

char *selection_take_from(ProfileSelection *selection, const char *operand, GError **err) {
    g_autofree char *path = operand_path(operand);
    const char *rest = operand + strlen(path);
    g_auto(GStrv) parts = g_strsplit(rest + (*rest == '@'), ",", -1);
    for (char **part = parts; *part; part++)
        if (!(strchr(*part, '=') ? selection_add_labels(selection, (const char *[]){*part, NULL}, err)
                                 : selection_set_range(selection, *part, err)))
            return NULL;
    return g_steal_pointer(&path);
}

#include "analysis/text/plain.h"

#include <glib.h>
#include <stdbool.h>

static bool is_hidden(gunichar c) {
    bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return reorders || c == 0x2028 || c == 0x2029 || (g_unichar_iscntrl(c) && c != '\n' && c != '\t');
}

char *plain_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    bool line_start = true;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\r' && at[1] == '\n')
            continue;
        g_string_append_unichar(out, is_hidden(c) ? '?' : c);
        if ((line_start && g_str_has_prefix(at, "::")) || g_str_has_prefix(at, "##["))
            g_string_append_c(out, ' ');
        line_start = c == '\n' || (line_start && g_unichar_isspace(c));
    }
    return g_string_free(out, FALSE);
}

#include "analysis/text/lexer.h"

#include <glib.h>
#include <string.h>

static bool is_in_name(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

static bool begins(const char *at, const char *end, const char *word) {
    return (size_t)(end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

// Just past `closer`. What may not span lines ends with its line.
static const char *skip_to(const char *at, const char *end, const char *closer, bool escapes, bool one_line) {
    for (; at < end && !begins(at, end, closer) && !(one_line && *at == '\n'); at++)
        at += escapes && *at == '\\' && at + 1 < end;
    return begins(at, end, closer) && *closer != '\n' ? at + strlen(closer) : at;
}

bool lexer_scan(const char *at, const char *end, const char **next, TokenKind *kind) {
    *next = at + 1;
    *kind = *at == '"' || *at == '\'' || g_ascii_isdigit(*at) ? TOKEN_LITERAL
            : is_in_name(*at)                                 ? TOKEN_NAME
                                                              : TOKEN_SIGN;
    if (begins(at, end, "//") || begins(at, end, "/*")) {
        *next = skip_to(at + 2, end, at[1] == '/' ? "\n" : "*/", false, false);
        return false;
    }
    if (begins(at, end, "\"\"\""))
        *next = skip_to(at + 3, end, "\"\"\"", true, false);
    else if (*at == '"' || *at == '\'')
        *next = skip_to(at + 1, end, *at == '"' ? "\"" : "'", true, true);
    else
        while (is_in_name(*at) && *next < end && is_in_name(**next))
            (*next)++;
    return !g_ascii_isspace(*at);
}

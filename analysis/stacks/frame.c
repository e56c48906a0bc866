#include "analysis/stacks/frame.h"

#include <string.h>

// Parts of Java names that are numbered afresh by each compilation or each run. Only a name with the clue is searched.
static const struct {
    const char *clue, *pattern, *replacement;
} GENERATED[] = {
    {"$$Lambda", "\\$\\$Lambda.*(\\.[^.]+)$", "$$Lambda\\1"},
    {".0x", "(\\$\\d+)?\\.0x[0-9a-f]+(?=\\.)", ""},
    {"LambdaForm$", "(LambdaForm\\$[A-Z]+)[.\\d]*(?=\\.)", "\\1"},
    {"lambda", "(lambda\\$[^.]*?|\\$lambda)([$-]\\d+)+$", "\\1"},
    {"access$", "\\.access\\$\\d+$", ".access$"},
    {"Accessor", "(Generated\\w*Accessor)\\d+", "\\1"},
    {"$Proxy", "(?<=\\.proxy)\\d+(?=\\.\\$Proxy)|(?<=\\$Proxy)\\d+", ""},
    {"CGLIB$$", "(CGLIB\\$\\$)[0-9a-f]+", "\\1"},
    {"$ByteBuddy$", "(\\$ByteBuddy\\$)\\w+", "\\1"},
};

static const GRegex *generated_regex(size_t row) {
    static GRegex *regexes[G_N_ELEMENTS(GENERATED)];
    if (g_once_init_enter(&regexes[row]))
        g_once_init_leave(&regexes[row], g_regex_new(GENERATED[row].pattern, G_REGEX_RAW, 0, NULL));
    return regexes[row];
}

static void drop_generated_numbers(GString *name) {
    enum { LONGEST_SEARCHED = 2048 }; // keeps the searches' time in proportion to the input
    for (size_t row = 0; row < G_N_ELEMENTS(GENERATED) && name->len <= LONGEST_SEARCHED; row++) {
        if (!strstr(name->str, GENERATED[row].clue))
            continue;
        g_autofree char *stable =
            g_regex_replace(generated_regex(row), name->str, -1, 0, GENERATED[row].replacement, 0, NULL);
        if (stable)
            g_string_assign(name, stable);
    }
}

static FrameKind take_kind(GString *name) {
    static const char LETTERS[] = {[FRAME_UNMARKED] = 'w', [FRAME_INTERPRETED] = '0', [FRAME_C1] = '1',
                                   [FRAME_COMPILED] = 'j', [FRAME_INLINED] = 'i',     [FRAME_KERNEL] = 'k'};
    if (name->len <= 4)
        return FRAME_UNMARKED;
    const char *suffix = name->str + name->len - 4;
    const char *letter = memchr(LETTERS, suffix[2], sizeof LETTERS);
    if (suffix[0] != '_' || suffix[1] != '[' || suffix[3] != ']' || !letter)
        return FRAME_UNMARKED;
    g_string_truncate(name, name->len - 4);
    return (FrameKind)(letter - LETTERS);
}

// Cuts the name at its last `mark` if only `digits` follow.
static void drop_number_after(GString *name, const char *mark, const char *digits) {
    size_t end = name->len, size = strlen(mark);
    while (end > 0 && strchr(digits, name->str[end - 1]))
        end--;
    if (end < name->len && end > size && memcmp(name->str + end - size, mark, size) == 0)
        g_string_truncate(name, end - size);
}

static FrameRole bracketed_role(GString *name) {
    if (g_str_has_prefix(name->str, "[CPU-") || g_str_has_prefix(name->str, "[SCHED_"))
        return ROLE_NONE;
    const char *id = g_strrstr(name->str, "tid=");
    if (id && (id[-1] == ' ' || id[-1] == '[')) {
        g_string_truncate(name, id - name->str - 1);
        g_string_append(name, name->len ? "]" : "[thread]");
        return ROLE_THREAD;
    }
    return strstr(name->str, "-jmh-worker-") ? ROLE_THREAD : ROLE_CODE;
}

// perf's map agent writes `Lorg/example/Buf;::putInt`, whose semicolon the collapsing scripts turn into a colon.
static void undo_perf_spelling(GString *name) {
    if (!strchr(name->str, '/') || strchr(name->str, ' '))
        return;
    bool respelled = g_string_replace(name, ":::", ".", 1) || g_string_replace(name, ":.", ".", 1) ||
                     g_string_replace(name, "::", ".", 1);
    if (respelled && name->str[0] == 'L' && g_ascii_islower(name->str[1]))
        g_string_erase(name, 0, 1);
}

// `Class.method`, as opposed to `libc.so.6`, `memcpy.constprop.0`, `/usr/bin/java` or `Monitor::wait`.
static bool looks_like_java(const char *text, FrameKind kind) {
    size_t size = strcspn(text, "(");
    const char *dot = memrchr(text, '.', size);
    if (kind == FRAME_KERNEL || !dot || strchr("/.[", text[0]) || dot + 1 == text + size || g_ascii_isdigit(dot[1]))
        return false;
    if (kind != FRAME_UNMARKED)
        return true;
    if (memchr(text, ' ', size) || strstr(text, "::") || g_str_equal(dot, ".so") || g_str_equal(dot, ".cold"))
        return false;
    const char *first_dot = strchr(text, '.');
    return memchr(text, '/', size) || first_dot != dot || g_ascii_isupper(text[0]);
}

static void normalise_java(GString *name) {
    drop_number_after(name, ":", "0123456789");
    g_string_truncate(name, strcspn(name->str, "("));
    for (char *slash = name->str; (slash = strchr(slash, '/'));)
        *slash = '.';
    if (strchr(name->str, '$') || strstr(name->str, ".0x") || strstr(name->str, "Accessor"))
        drop_generated_numbers(name);
}

FrameRole frame_normalise(const char *raw, size_t size, GString *name, FrameKind *kind) {
    for (; size > 0 && g_ascii_isspace(raw[0]); size--)
        raw++;
    while (size > 0 && g_ascii_isspace(raw[size - 1]))
        size--;
    g_string_truncate(name, 0);
    if (g_utf8_validate_len(raw, size, NULL)) {
        g_string_append_len(name, raw, (gssize)size);
    } else {
        g_autofree char *valid = g_utf8_make_valid(raw, (gssize)size);
        g_string_append(name, valid);
    }
    *kind = take_kind(name);
    if (name->len == 0)
        return ROLE_NONE;
    if (name->str[0] == '[' && name->str[name->len - 1] == ']')
        return bracketed_role(name);
    drop_number_after(name, "+0x", "0123456789abcdef");
    if (strchr(name->str, ':'))
        undo_perf_spelling(name);
    if (!looks_like_java(name->str, *kind))
        return ROLE_CODE;
    normalise_java(name);
    return ROLE_JAVA;
}

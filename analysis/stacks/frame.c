#include "analysis/stacks/frame.h"

#include "analysis/text/pattern.h"

#include <string.h>

enum { LONGEST_SEARCHED = 2048 }; // keeps the searches' time in proportion to the input

// Parts of Java names that are numbered afresh by each compilation or each run. Only a name with the clue is searched.
static const struct {
    const char *clue, *pattern, *replacement;
} GENERATED[] = {
    {"$$Lambda", "\\$\\$Lambda.*(\\.[^.]+)$", "$$Lambda\\1"},
    // A hidden class has its address, and in a JFR recording or on Java 8 a hash too. No real name has such a part.
    {"0x", "(\\$\\d+)?[.+_]0x[0-9a-f]{6,}(?=[._])|(\\$\\d+)?\\.0x[0-9a-f]+(?=\\.)", ""},
    {"", "\\.\\d+(?=\\.)", ""},
    {"LambdaForm$", "(LambdaForm\\$[A-Z]+)[_\\d]*(?=\\.)", "\\1"},
    {"lambda", "(lambda\\$[^.]*?|\\$lambda)([$-]\\d+)+$", "\\1"},
    {"access$", "\\.access\\$\\d+$", ".access$"},
    {"Accessor", "(Generated\\w*Accessor)\\d+", "\\1"},
    {"$Proxy", "(?<=\\.proxy)\\d+(?=\\.\\$Proxy)|(?<=\\$Proxy)\\d+", ""},
    // Proxies: `Shop$$EnhancerByGuice$$1f3a`, `Shop_$$_jvst9c_4`, `Shop$HibernateProxy$Xq3vT0aZ`.
    {"$$", "(\\$\\$)[0-9a-f]+(?=[.$])|(_\\$\\$_(?:jvst|javassist))\\w+", "\\1\\2"},
    {"$", "(\\$(?:ByteBuddy|auxiliary|original|accessor|MockitoMock|Hibernate\\w+)\\$)\\w{7,}", "\\1"},
};

static const GRegex *generated_regex(size_t row) {
    static GRegex *regexes[G_N_ELEMENTS(GENERATED)];
    if (g_once_init_enter(&regexes[row]))
        g_once_init_leave(&regexes[row], g_regex_new(GENERATED[row].pattern, G_REGEX_RAW, 0, NULL));
    return regexes[row];
}

static void drop_generated_numbers(GString *name) {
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

// Go names a function by its import path: `example.com/acme/buf.Sum`, `net/http.(*conn).serve`. Where Java has a
// class, Go has a package, in lower case.
static bool looks_like_go(const char *text) {
    const char *slash = memrchr(text, '/', strcspn(text, "[("));
    if (!slash || memchr(text, '$', slash - text) || g_ascii_isdigit(slash[1])) // a hidden class's address or hash
        return false;
    const char *end = slash + 1 + strspn(slash + 1, G_CSET_a_2_z G_CSET_DIGITS "_-%");
    return memchr(text, '.', strcspn(text, "/")) ? g_ascii_isalpha(slash[1]) : *end == '.' && end > slash + 2;
}

bool frame_is_of_go_itself(const char *name) {
    size_t first = strcspn(name, "/[(");
    return name[first] == '/' ? !memchr(name, '.', first) : !g_str_has_prefix(name, "main.");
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
    if (looks_like_go(text))
        return false;
    const char *first_dot = strchr(text, '.');
    return memchr(text, '/', size) || first_dot != dot || g_ascii_isupper(text[0]);
}

// A native library, alone, in perf's brackets, or before "`symbol".
static bool is_library(const GString *name) {
    const char *text = name->str;
    if (name->len > LONGEST_SEARCHED || !(strstr(text, ".so") || strstr(text, ".tmp") || strstr(text, ".dylib")))
        return false;
    return pattern_matches(PATTERN("(?-i)(\\.so(\\.\\d++)*+|\\.dylib|^\\[?(/|jna).*\\.tmp)( \\(deleted\\))?(\\]?$|`)"),
                           text);
}

// JNI loaders unpack a library under a random name, and each side builds its own in another folder.
static void drop_temporary_parts(GString *name) {
    g_autofree char *stable = pattern_replace(PATTERN("(^|(?<=^\\[))/(?!usr/|lib(64)?/|opt/)[^`]*/| \\(deleted\\)|"
                                                      "[-_]?([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<![a-z])[0-9a-"
                                                      "f]{12,}|\\d{6,})(?=[^`]*\\.(so|tmp|dylib))"),
                                              name->str, "");
    g_string_assign(name, stable);
}

static bool has_numbered_part(const char *name) {
    for (const char *dot = name; (dot = strchr(dot, '.'));)
        if (g_ascii_isdigit(*++dot))
            return true;
    return false;
}

static void normalise_java(GString *name) {
    drop_number_after(name, ":", "0123456789");
    g_string_truncate(name, strcspn(name->str, "("));
    for (char *slash = name->str; (slash = strchr(slash, '/'));)
        *slash = '.';
    if (strchr(name->str, '$') || strstr(name->str, "0x") || strstr(name->str, "Accessor") ||
        has_numbered_part(name->str))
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
    drop_number_after(name, "+0x", "0123456789abcdef");
    if (*kind != FRAME_COMPILED && *kind != FRAME_INLINED && is_library(name)) {
        drop_temporary_parts(name);
        return ROLE_CODE;
    }
    if (name->str[0] == '[' && name->str[name->len - 1] == ']')
        return bracketed_role(name);
    if (strchr(name->str, ':'))
        undo_perf_spelling(name);
    if (!looks_like_java(name->str, *kind))
        return ROLE_CODE;
    normalise_java(name);
    return ROLE_JAVA;
}

guint16 frame_line(const char *raw, size_t size) {
    const char *colon = memrchr(raw, ':', size);
    guint64 line = 0;
    for (const char *at = colon ? colon + 1 : raw + size; at < raw + size && g_ascii_isdigit(*at); at++)
        line = MIN(line * 10 + (*at - '0'), G_MAXUINT32);
    return line <= G_MAXUINT16 ? line : 0; // all that a class file can hold
}

#include "remote/secrets.h"

#include <string.h>

enum { SHORTEST_VALUE = 6 };

// The end of a name that stands for a secret. The short ones must be words of their own, or `bypass` would count.
#define STRONG                                                                                                         \
    "(?:(?:passw(?:or)?d|passphrase|secret)(?:[_.-](?!file|path|dir|url)\\w{1,20})?|credentials?|authorization|"       \
    "(?:api|access|secret|private|license|signing|account)[_.-]?key|[_.-]token|(?-i:[a-z]Token))"
#define NAME "(?:" STRONG "|token|signature|(?:(?<=[_.;&?-]|-D)(?:pass|pwd?|auth|sig)|(?-i:[a-z](?:Pass|Pwd))))"
// Not a reference to a variable, a switch, or what is hidden already.
#define UNLESS "(?!\\$[({]|(?-i:\\$[A-Z_]+\\b)|(?:true|false|null)\\b|\\*\\*\\*)"
// `Lexer.nextToken:gc.count` is a metric of JMH's, and `Lexer.nextToken:12` a line.
#define NOT_A_METHOD "(?-i:(?<![\\w$])[A-Z][\\w$]*+\\.[a-z][\\w$]*+:(?=\\S))(*SKIP)(*FAIL)|"
#define SCHEME "(?:(?:Bearer|Basic|token) )?+"
#define VALUE                                                                                                          \
    "(?|\"" SCHEME UNLESS "([^\"\\n]{1,4096})\"|'" UNLESS "([^'\\n]{1,4096})'|" SCHEME UNLESS "([^\\s\"'=:][^\\s\"']*" \
    "))"

// Each has the secret as its one group. Those that come first are certain enough for source code too.
static const char *const PATTERNS[] = {
    "://[^\\s/:@]{0,256}:(?!\\d+/)" UNLESS "([^\\s\"'<>]{1,512})@",
    "https?://" UNLESS "([^\\s/:@\"']{1,512})@",
    "(?-i)\\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\\w{30,}|glpat-[\\w-]{20,})",
    "-----BEGIN [A-Z ]*PRIVATE KEY-----([^-*]+)",
    NAME "(?:=|\"[ \\t]*:[ \\t]*)" VALUE,
    NOT_A_METHOD STRONG "[ \\t]*[=:][ \\t]*" VALUE,
    "(?<![^\\s\"'])--?(?:[\\w.-]{0,40}(?:" STRONG "|token)|storepass|keypass)[ \\t]+(?!-)" VALUE,
    "\\s(?:-u|--user)[ =]?[\"']?[^\\s:\"']{1,256}:" UNLESS "([^\\s\"']+)",
    "<(?:password|passphrase)>" UNLESS "([^<]+)</",
};
enum { CERTAIN_PATTERNS = 4 };

static const char WORD_PATTERN[] = "(?s)^[^=\\s]*?" NAME "=" UNLESS "(.+)";
// A project's key, and a cache's, are names, and often those of a package or a branch.
static const char VARIABLE_PATTERN[] = "(?s)^\\w*(?:(?<!PROJECT|CACHE|PUBLIC|ISSUE|SORT|PARTITION|PRIMARY)_KEY|_KEY_ID|"
                                       "_PAT|_PSW|TOKEN_(?!URL|FILE|PATH)\\w+)=(.+)";

static struct {
    GRecMutex lock;
    GPtrArray *values; // the longest first, so that none leaves a part of another
    GRegex *patterns[G_N_ELEMENTS(PATTERNS)], *word, *variable;
} known;

static GRegex *compile(const char *source) {
    g_autoptr(GError) error = NULL;
    GRegex *pattern = g_regex_new(source, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, &error);
    g_assert_no_error(error);
    return pattern;
}

static GRecMutexLocker *open_known(void) {
    GRecMutexLocker *locker = g_rec_mutex_locker_new(&known.lock);
    if (known.values)
        return locker;
    known.values = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++)
        known.patterns[i] = compile(PATTERNS[i]);
    known.word = compile(WORD_PATTERN);
    known.variable = compile(VARIABLE_PATTERN);
    g_auto(GStrv) variables = g_get_environ();
    for (char **variable = variables; *variable; variable++)
        secrets_learn_word(*variable);
    return locker;
}

// Takes the value.
static void remember(char *value) {
    if (!value || strlen(value) < SHORTEST_VALUE ||
        g_ptr_array_find_with_equal_func(known.values, value, g_str_equal, NULL)) {
        g_free(value);
        return;
    }
    guint at = 0;
    while (at < known.values->len && strlen(known.values->pdata[at]) > strlen(value))
        at++;
    g_ptr_array_insert(known.values, (gint)at, value);
}

void secrets_add(const char *value) {
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = open_known();
    g_auto(GStrv) lines = g_strsplit(value, "\n", -1); // a log may indent each line of a key
    for (char **line = lines; *line; line++) {
        size_t size = strlen(g_strstrip(*line));
        if (size < SHORTEST_VALUE)
            continue;
        remember(g_strdup(*line));
        remember(g_uri_escape_string(*line, NULL, false));
        remember(g_uri_unescape_string(*line, NULL));
        // As a part of `user:password`, it may begin anywhere in a group of three bytes.
        for (size_t skip = 0; skip < 3; skip++)
            remember(g_base64_encode((const guchar *)*line + skip, (size - skip) / 3 * 3));
    }
}

static void learn_matches(const GRegex *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *value = g_match_info_fetch(match, 1);
        secrets_add(value);
        secrets_add(g_strdelimit(value, "&;,)", '\0')); // where the value may have ended
    }
}

void secrets_learn(const char *text) {
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = open_known();
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++)
        learn_matches(known.patterns[i], text);
}

void secrets_learn_word(const char *word) {
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = open_known();
    learn_matches(known.word, word);
    learn_matches(known.variable, word);
    secrets_learn(word);
}

static void mark_matches(const GRegex *pattern, const char *text, bool *is_secret) {
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, end = 0;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        if (g_match_info_fetch_pos(match, 1, &start, &end))
            memset(is_secret + start, true, end - start);
}

// All are sought in the text as it came, since hiding one could hide the words by which another is known.
static char *hide(const char *text, bool is_word, size_t patterns) {
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = open_known();
    size_t size = strlen(text);
    g_autofree bool *is_secret = g_new0(bool, size + 1);
    if (is_word)
        mark_matches(known.word, text, is_secret);
    for (size_t i = 0; i < patterns; i++)
        mark_matches(known.patterns[i], text, is_secret);
    for (guint i = 0; i < known.values->len; i++) {
        const char *value = known.values->pdata[i];
        size_t length = strlen(value);
        for (const char *at = text; (at = memmem(at, text + size - at, value, length)); at += length)
            memset(is_secret + (at - text), true, length);
    }
    GString *hidden = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        if (!is_secret[i])
            g_string_append_c(hidden, text[i]);
        else if (!is_secret[i + 1])
            g_string_append(hidden, SECRET_MASK);
    }
    return g_string_free(hidden, false);
}

char *secrets_hide(const char *text) {
    return hide(text, false, G_N_ELEMENTS(PATTERNS));
}

char *secrets_hide_word(const char *word) {
    return hide(word, true, G_N_ELEMENTS(PATTERNS));
}

char *secrets_hide_in_source(const char *text) {
    return hide(text, false, CERTAIN_PATTERNS);
}

json_t *secrets_hide_in_json(const json_t *value) {
    if (json_is_string(value)) {
        const char *text = json_string_value(value);
        g_autofree char *hidden = *text == '-' ? secrets_hide_word(text) : secrets_hide(text);
        return json_text(hidden);
    }
    json_t *copy = json_copy((json_t *)value), *member = NULL;
    const char *key = NULL;
    size_t index = 0;
    json_object_foreach(copy, key, member)
        json_object_set_new(copy, key, secrets_hide_in_json(member));
    json_array_foreach(copy, index, member)
        json_array_set_new(copy, index, secrets_hide_in_json(member));
    return copy;
}

bool secrets_are_in(const char *text) {
    g_autofree char *hidden = secrets_hide(text);
    return !g_str_equal(hidden, text);
}

void secrets_overwrite(char *data, size_t size) {
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = open_known();
    for (guint i = 0; i < known.values->len; i++) {
        const char *value = known.values->pdata[i];
        size_t length = strlen(value);
        for (char *at = data; (at = memmem(at, data + size - at, value, length)); at += length)
            memset(at, '*', length);
    }
}

#include "remote/classes/check.h"

#include "analysis/bytecode/names.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"
#include "remote/classes/jars.h"

#include <string.h>

enum { ERROR_TEXT_MAX = 300 };

struct CheckLog {
    bool found, vouched;
    GHashTable *sources; // the entry of each class that was loaded from the class path, to the name of its jar
    GPtrArray *errors;   // those that concern the project or its dependencies, as "NoSuchMethodError: message"
};

GStrv check_jvm_options(const char *prefix) {
    GStrv options = g_new0(char *, 3);
    options[0] = g_strdup_printf("-Xlog:class+load=info:file=\"%s-classes.log\":none:filecount=0", prefix);
    // A benchmark may throw all the time, so this log is capped.
    options[1] =
        g_strdup_printf("-Xlog:exceptions=info:file=\"%s-exceptions.log\":none:filecount=8,filesize=64m", prefix);
    return options;
}

static char *read_log(Host *host, const char *function, const char *prefix, GError **err) {
    g_autoptr(GBytes) reply = classes_script(host, (const char *[]){function, prefix, NULL}, NULL, err);
    return reply ? text_decode(g_bytes_get_data(reply, NULL), g_bytes_get_size(reply)) : NULL;
}

static void add_class(CheckLog *log, const char *line) {
    g_auto(GStrv) parts = pattern_groups(PATTERN("(\\S+) source: (.*?)(?:!/)?$"), line);
    if (parts)
        g_hash_table_insert(log->sources, g_strconcat(g_strdelimit(parts[1], ".", '/'), ".class", NULL),
                            g_strdup(name_simple(parts[2])));
}

static bool names_our_code(const CodeDiff *code, const char *line) {
    g_auto(GStrv) words = g_strsplit_set(line, " \t'\"<>(),:;[]", -1);
    for (char **word = words; *word; word++) {
        CodeOrigin origin = **word ? code_origin(code, *word) : CODE_UNKNOWN;
        if (origin != CODE_UNKNOWN && origin != CODE_JMH)
            return true;
    }
    return false;
}

// A healthy JVM logs such errors too, but they stay within the JDK. A line is an error, and perhaps a tab and a method
// that it passed through.
static void add_error(CheckLog *log, const char *line, const CodeDiff *code) {
    g_auto(GStrv) parts = pattern_groups(PATTERN("Exception <a '[^']*/(\\w+)'(?:: )?([^\\t]*?)>? *(?:\\t|$)"), line);
    if (!parts || !names_our_code(code, line))
        return;
    g_autofree char *message = g_utf8_substring(parts[2], 0, MIN(g_utf8_strlen(parts[2], -1), ERROR_TEXT_MAX));
    g_ptr_array_add(log->errors, g_strconcat(parts[1], *message ? ": " : "", message, NULL));
}

CheckLog *check_read(Host *host, const char *prefix, const CodeDiff *code, GError **err) {
    g_autofree char *loaded = read_log(host, "loaded", prefix, err);
    g_autofree char *errors = !loaded ? NULL : code ? read_log(host, "errors", prefix, err) : g_strdup("");
    if (!errors)
        return NULL;
    CheckLog *log = g_new(CheckLog, 1);
    *log = (CheckLog){
        .found = *loaded != '\0',
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .errors = g_ptr_array_new_with_free_func(g_free),
    };
    for (LineReader in = line_reader(loaded); line_next(&in);)
        add_class(log, in.line);
    for (LineReader in = line_reader(errors); line_next(&in);)
        add_error(log, in.line, code);
    return log;
}

void check_vouch(CheckLog *log) {
    log->vouched = true;
}

void check_free(CheckLog *log) {
    if (!log)
        return;
    g_hash_table_unref(log->sources);
    g_ptr_array_unref(log->errors);
    g_free(log);
}

GHashTable *check_loaded(const CheckLog *log) {
    return log->sources;
}

// No log tells whether a resource was read.
bool check_may_have_used(const CheckLog *log, const GPtrArray *paths) {
    bool used = !log->found;
    for (guint i = 0; i < paths->len && !used; i++)
        used = g_hash_table_contains(log->sources, paths->pdata[i]) || !jar_path_is_class(paths->pdata[i]);
    return used;
}

static CheckOutcome judge_sources(const CheckLog *log, const GPtrArray *replaced, char **reason) {
    for (guint i = 0; i < replaced->len; i++) {
        const char *entry = replaced->pdata[i], *jar = g_hash_table_lookup(log->sources, entry);
        if (jar && !log->vouched && !g_str_has_prefix(jar, PATCH_PREFIX)) {
            *reason = g_strdup_printf("`%s` was loaded from %s, not from the patched copy", entry, jar);
            return CHECK_UNSOUND;
        }
    }
    if (replaced->len == 0 || check_may_have_used(log, replaced))
        return CHECK_SOUND;
    *reason = g_strdup_printf("the %s loads none of the patched classes", log->vouched ? "scenario" : "benchmark");
    return CHECK_NOT_LOADED;
}

CheckOutcome check_judge(const CheckLog *patched, const CheckLog *head, const GPtrArray *replaced, char **reason) {
    if (!patched->found && !patched->vouched) {
        *reason = g_strdup("the JVM wrote no log of the classes that it loaded (that takes Java 9 or later)");
        return CHECK_UNSOUND;
    }
    for (guint i = 0; i < patched->errors->len; i++) {
        const char *error = patched->errors->pdata[i];
        if (!head || !g_ptr_array_find_with_equal_func(head->errors, error, g_str_equal, NULL)) {
            *reason = g_strdup_printf("the patched build does not link (`%s`)", error);
            return CHECK_LINK_ERROR;
        }
    }
    return judge_sources(patched, replaced, reason);
}

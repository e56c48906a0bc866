#include "remote/attach/attach.h"

#include "analysis/templates.h"
#include "analysis/text/pattern.h"
#include "remote/artifact.h"

#include <string.h>

#define LARGEST_OUTPUT ((size_t)512 << 20)
enum { SECONDS_TO_ASK = 60, SECONDS_TO_SPARE = 600, LONGEST_HEADER = 40 };

// What the attacher printed.
typedef struct {
    GArray *jvms;
    GByteArray *recording;
    JvmWindow *window;
    bool complete;
} Answer;

void jvm_window_free(JvmWindow *window) {
    if (!window)
        return;
    g_bytes_unref(window->recording);
    g_ptr_array_unref(window->snapshots);
    g_free(window->note);
    g_free(window);
}

static Answer answer_new(void) {
    Answer answer = {g_array_new(FALSE, FALSE, sizeof(Jvm)), g_byte_array_new(), g_new0(JvmWindow, 1), false};
    answer.window->snapshots = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return answer;
}

static void answer_clear(Answer *answer) {
    g_clear_pointer(&answer->jvms, g_array_unref);
    g_clear_pointer(&answer->recording, g_byte_array_unref);
    jvm_window_free(answer->window);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_clear)

static Jvm jvm_parse(char *text) {
    Jvm jvm = {.pid = (int)g_ascii_strtoll(text, &text, 10)};
    jvm.started = g_ascii_strtoull(text, &text, 10);
    jvm.fingerprint = g_ascii_strtoull(text, &text, 10);
    g_autofree char *name = g_str_to_ascii(g_strstrip(text), "C");
    g_strlcpy(jvm.name, name, sizeof jvm.name);
    return jvm;
}

static bool take_text(Answer *answer, const char *key, char *text, GError **err) {
    static const struct {
        const char *key;
        RemoteError code;
    } FAILURES[] = {{"unsupported_jvm", REMOTE_ERROR_JVM},
                    {"profiler_conflict", REMOTE_ERROR_CONFLICT},
                    {"attach_failed", REMOTE_ERROR_ATTACH}};
    for (size_t i = 0; i < G_N_ELEMENTS(FAILURES); i++)
        if (g_str_equal(key, FAILURES[i].key)) {
            g_set_error_literal(err, REMOTE_ERROR, FAILURES[i].code, g_strstrip(g_strdelimit(text, "\n", ' ')));
            return false;
        }
    if (g_str_equal(key, "jvm")) {
        answer->window->jvm = jvm_parse(text);
        g_array_append_val(answer->jvms, answer->window->jvm);
    } else if (g_str_equal(key, "seconds")) {
        answer->window->seconds = CLAMP(g_ascii_strtod(text, NULL), 0.001, 1e9);
    } else if (g_str_equal(key, "note") && !answer->window->note) {
        answer->window->note = g_strdup(text);
    }
    answer->complete |= g_str_equal(key, "complete");
    return true;
}

// A login script may print before the attacher does, so lines that begin no record are passed over.
static bool take_records(Answer *answer, GBytes *output, GError **err) {
    size_t size = 0;
    const char *at = g_bytes_get_data(output, &size), *end = at + size;
    for (const char *line_end; at < end && (line_end = memchr(at, '\n', end - at));) {
        g_autofree char *line = g_utf8_make_valid(at, MIN(line_end - at, LONGEST_HEADER));
        g_auto(GStrv) header = pattern_groups(PATTERN("^([a-z_]+) (\\d+)$"), line);
        at = line_end + 1;
        guint64 length = header ? g_ascii_strtoull(header[2], NULL, 10) : 0;
        if (!header || length > (guint64)(end - at))
            continue;
        if (g_str_equal(header[1], "recording")) {
            g_byte_array_append(answer->recording, (const guint8 *)at, length);
        } else if (g_str_equal(header[1], "threads")) {
            g_ptr_array_add(answer->window->snapshots, g_bytes_new(at, length));
        } else {
            g_autofree char *text = g_utf8_make_valid(at, (gssize)MIN(length, 2000));
            if (!take_text(answer, header[1], text, err))
                return false;
        }
        at += length;
    }
    return true;
}

// `library` may be NULL.
static bool run_attacher(Host *host, GBytes *program, GBytes *library, const char *const *words, double seconds,
                         Answer *answer, GError **err) {
    GByteArray *file = g_bytes_unref_to_array(g_bytes_ref(program));
    if (library)
        g_byte_array_append(file, g_bytes_get_data(library, NULL), g_bytes_get_size(library));
    g_autoptr(GBytes) input = g_byte_array_free_to_bytes(file);
    g_autofree char *token = g_uuid_string_random(), *size = g_strdup_printf("%zu", g_bytes_get_size(input));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sh", "-c", template_text("host/attach.sh"), "attach.sh", token, size, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    HostCommand command = {
        .argv = (const char *const *)argv, .input = input, .limit = LARGEST_OUTPUT, .timeout = seconds};
    g_auto(HostResult) result = {0};
    if (!host_exec(host, &command, &result, err) || !take_records(answer, result.output, err))
        return false;
    if (!answer->complete)
        host_explain(host, "the attacher", &result, REMOTE_ERROR_ATTACH, err);
    return answer->complete;
}

// Sets `*machine` to the host's processor.
static GBytes *program_for(Host *host, char **machine, GError **err) {
    g_auto(HostResult) result = {0};
    HostCommand command = {.argv = (const char *[]){"sh", "-c", "echo; uname -sm", NULL}, .timeout = SECONDS_TO_ASK};
    if (!host_exec(host, &command, &result, err))
        return NULL;
    if (result.status != 0) {
        host_explain(host, "sh", &result, REMOTE_ERROR_ATTACH, err);
        return NULL;
    }
    g_autofree char *text = g_strchomp(g_utf8_make_valid(g_bytes_get_data(result.output, NULL), -1));
    *machine = pattern_group(PATTERN("\nLinux (x86_64|aarch64)$"), text);
    GBytes *program = *machine ? attacher_program(*machine) : NULL;
    if (!*machine)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_ATTACH, "%s is not Linux on x86-64 or ARM64, but %.60s", host->name,
                    g_strchug(text));
    else if (!program)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_ATTACH,
                    "%s is %s, and this jmhwhy was built without %s-linux-gnu-gcc; install that and build again",
                    host->name, *machine, *machine);
    return program;
}

GBytes *attacher_for(Host *host, GError **err) {
    g_autofree char *machine = NULL;
    return program_for(host, &machine, err);
}

GArray *attach_list(Host *host, bool own_container, GError **err) {
    g_autoptr(GBytes) program = attacher_for(host, err);
    g_auto(Answer) answer = answer_new();
    const char *words[] = {"list", own_container ? "own" : "all", NULL};
    return program && run_attacher(host, program, NULL, words, SECONDS_TO_ASK, &answer, err)
               ? g_steal_pointer(&answer.jvms)
               : NULL;
}

static GBytes *library_for(const char *machine, const Supervisor *supervisor, GError **err) {
    static GMutex fetching;
    static GBytes *libraries[2];
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fetching);
    bool arm = g_str_equal(machine, "aarch64");
    g_autoptr(Host) here = host_local_new(supervisor);
    if (!libraries[arm])
        libraries[arm] = artifact_read(here, &ARTIFACT_PROFILER, NULL,
                                       arm ? "linux-arm64/libasyncProfiler.so" : "linux-x64/libasyncProfiler.so", err);
    return libraries[arm];
}

// The CPU timer needs no privilege and no file for each thread, and gives the same stacks on every host. jfropts keeps
// the JVM's arguments and properties, which may hold secrets, out of the recording.
static char *profiler_options(const char *const *events) {
    GString *options = g_string_new("jfropts=3");
    if (g_strv_contains(events, "cpu"))
        g_string_append_printf(options, ",event=ctimer,interval=%d", ATTACH_CPU_NANOSECONDS);
    if (g_strv_contains(events, "wall"))
        g_string_append_printf(options, ",wall=%d", ATTACH_WALL_NANOSECONDS);
    if (g_strv_contains(events, "alloc") || g_strv_contains(events, "live"))
        g_string_append_printf(options, ",alloc=%d%s", ATTACH_ALLOC_BYTES,
                               g_strv_contains(events, "live") ? ",live" : "");
    if (g_strv_contains(events, "lock"))
        g_string_append_printf(options, ",lock=%d", ATTACH_LOCK_NANOSECONDS);
    return g_string_free(options, FALSE);
}

JvmWindow *attach_record(Host *host, const Jvm *jvm, int seconds, const char *const *events, GError **err) {
    g_autofree char *machine = NULL;
    g_autoptr(GBytes) program = program_for(host, &machine, err);
    GBytes *library = program ? library_for(machine, host->supervisor, err) : NULL;
    if (!library)
        return NULL;
    g_autofree char *options = profiler_options(events);
    g_autofree char *line = g_strdup_printf("record %d %" G_GUINT64_FORMAT " %d %s %zu", jvm->pid, jvm->started,
                                            seconds, options, g_bytes_get_size(library));
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_auto(Answer) answer = answer_new();
    if (!run_attacher(host, program, library, (const char *const *)words, seconds + SECONDS_TO_SPARE, &answer, err))
        return NULL;
    answer.window->recording = g_byte_array_free_to_bytes(g_steal_pointer(&answer.recording));
    return g_steal_pointer(&answer.window);
}

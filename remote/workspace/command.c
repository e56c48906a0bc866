#include "remote/workspace/command.h"

#include "remote/secrets.h"
#include "remote/workspace/fork_files.h"
#include "remote/workspace/profiler.h"
#include "remote/workspace/state.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { SETUP_ALLOWANCE_SECONDS = 600 };

const Benchmark *command_benchmark(const ForkSpec *fork) {
    return fork->benchmark ? fork->benchmark : fork->bench->benchmark;
}

static void G_GNUC_PRINTF(3, 4) add_option(GStrvBuilder *words, const char *option, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *value = g_strdup_vprintf(format, args);
    va_end(args);
    g_strv_builder_add_many(words, option, value, NULL);
}

static void add_phase(GStrvBuilder *words, const char *count_option, const char *time_option, ForkPhase phase) {
    if (phase.seconds <= 0)
        return;
    add_option(words, count_option, "%d", phase.count);
    add_option(words, time_option, "%.0fms", ceil(phase.seconds * 1000 - 1e-6));
}

// -p splits its value at commas, and has no escape. Such a parameter is left to its annotation: JMH then runs each of
// its values, and the wanted result is picked afterwards.
static void add_params(GStrvBuilder *words, json_t *params) {
    const char *name;
    json_t *value;
    json_object_foreach(params, name, value) {
        if (!strchr(json_string_value(value), ','))
            add_option(words, "-p", "%s=%s", name, json_string_value(value));
    }
}

static void add_jvm_args(GStrvBuilder *words, const ForkSpec *fork, const GPtrArray *java_args, const char *heap_dump) {
    if (!*fork->bench->jvm_args) // or the fork would inherit the options of JMH's own JVM
        g_strv_builder_add_many(words, "-jvmArgs", "", NULL);
    // -jvmArgsAppend replaces the annotation's list, so that is given again.
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)fork->bench->jvm_args_append);
    words_add(builder, java_args);
    if (fork->jvm_args)
        g_strv_builder_addv(builder, (const char **)fork->jvm_args);
    if (fork->heap_dump) {
        g_autofree char *path = g_strconcat("-XX:HeapDumpPath=", heap_dump, NULL);
        g_strv_builder_add_many(builder, "-XX:+HeapDumpOnOutOfMemoryError", path, NULL);
    }
    g_auto(GStrv) args = g_strv_builder_end(builder);
    for (char **arg = args; *arg; arg++)
        g_strv_builder_add_many(words, "-jvmArgsAppend", *arg, NULL);
    // JMH splits a lone value at spaces and drops its quotes, but takes several as they are.
    if (g_strv_length(args) == 1 && strpbrk(*args, " \""))
        g_strv_builder_add_many(words, "-jvmArgsAppend", "-Djmhwhy", NULL);
}

// ";NAME=VALUE" for each, with the value encoded as in a URL.
static char *encoded_params(const ForkSpec *fork) {
    GString *text = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach(command_benchmark(fork)->params, name, value) {
        g_string_append_printf(text, ";%s=", name);
        g_string_append_uri_escaped(text, json_string_value(value), NULL, false);
    }
    return g_string_free(text, false);
}

bool command_has_long_name(const ForkSpec *fork) {
    g_autofree char *params = encoded_params(fork);
    g_autofree char *name = g_uri_escape_string(command_benchmark(fork)->name, NULL, false);
    return strlen(name) + strlen("-SingleShotTime") + strlen(params) > NAME_MAX;
}

static void add_own_profiler(GStrvBuilder *words, const ForkSpec *fork, const CommandPaths *paths) {
    gint64 nanoseconds = profiler_asked_interval(fork);
    g_autofree char *interval = nanoseconds ? g_strdup_printf(",interval=%" G_GINT64_FORMAT, nanoseconds) : NULL;
    g_autofree char *params = encoded_params(fork);
    add_option(words, "-prof",
               "jmhwhy.Profiler:%s;%s/profile/" WANTED_PROFILE "/collapsed-%s.csv;event=%s%s,threads,ann%s",
               paths->profiler, paths->output, fork->event, fork->event, interval ? interval : "", params);
}

static void add_profilers(GStrvBuilder *words, const ForkSpec *fork, const CommandPaths *paths) {
    if (fork->event && paths->own_profiler) {
        add_own_profiler(words, fork, paths);
    } else if (fork->event) {
        gint64 nanoseconds = profiler_asked_interval(fork);
        g_autofree char *interval = nanoseconds ? g_strdup_printf(";interval=%" G_GINT64_FORMAT, nanoseconds) : NULL;
        add_option(words, "-prof", "async:libPath=%s;output=collapsed;dir=%s/profile;event=%s%s;threads=true;ann=true",
                   paths->profiler, paths->output, fork->event, interval ? interval : "");
    }
    if (fork->gc)
        add_option(words, "-prof", "gc");
}

GStrv command_for_fork(const ForkSpec *fork, const GPtrArray *java_args, const CommandPaths *paths) {
    const Benchmark *benchmark = command_benchmark(fork);
    g_autofree char *jars = g_strjoinv(":", fork->class_path ? (char **)fork->class_path : fork->tree->class_path);
    g_autofree char *class_path = g_strjoin(":", jars, paths->own_profiler, NULL);
    g_autofree char *lock = g_strconcat("-Djava.io.tmpdir=", paths->lock_folder, NULL);
    g_autofree char *name = g_regex_escape_string(benchmark->name, -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    // JMH's own JVM only starts the fork and waits. Without C2 it starts sooner, and compiles less beside the fork.
    g_strv_builder_add_many(words, paths->java, "-XX:TieredStopAtLevel=1", lock, "-cp", class_path, NULL);
    add_option(words, "org.openjdk.jmh.Main", "^%s$", name);
    g_strv_builder_add_many(words, "-f", "1", "-wf", "0", "-foe", "true", "-rf", "json", NULL);
    add_option(words, "-rff", "%s/result.json", paths->output);
    if (benchmark->mode != JMH_MODE_UNKNOWN)
        add_option(words, "-bm", "%s", jmh_mode_name(benchmark->mode));
    if (benchmark->mode == JMH_MODE_THROUGHPUT && fork->bench->benchmark->mode != JMH_MODE_THROUGHPUT)
        add_option(words, "-tu", "s"); // the annotated unit is for another mode, and would give ops/ns
    add_params(words, benchmark->params);
    add_phase(words, "-wi", "-w", fork->warmup);
    add_phase(words, "-i", "-r", fork->measurement);
    if (fork->threads == JMH_THREADS_MAX)
        add_option(words, "-t", "max");
    else if (fork->threads > 0)
        add_option(words, "-t", "%d", fork->threads);
    // JMH interrupts an iteration, with its set-up and tear-down, at its own timeout.
    if (fork->deadline > fork->bench->timeout_seconds && fork->bench->timeout_seconds >= JMH_TIMEOUT_SECONDS)
        add_option(words, "-to", "%.0fs", ceil(fork->deadline));
    if (fork->bench->jvm)
        add_option(words, "-jvm", "%s", fork->bench->jvm);
    add_jvm_args(words, fork, java_args, paths->heap_dump);
    add_profilers(words, fork, paths);
    return g_strv_builder_end(words);
}

static double phase_seconds(ForkPhase given, JmhPhase annotated) {
    return given.seconds > 0 ? given.count * given.seconds : annotated.iterations * annotated.seconds;
}

static bool runs_several_values(json_t *params) {
    const char *name;
    json_t *value;
    json_object_foreach(params, name, value) {
        if (strchr(json_string_value(value), ','))
            return true;
    }
    return false;
}

// A reading delays the operation that it falls into, which a mean hides but a percentile or a single shot does not.
double command_gauged_seconds(const ForkSpec *fork) {
    JmhMode mode = command_benchmark(fork)->mode;
    bool of_mean = mode == JMH_MODE_THROUGHPUT || mode == JMH_MODE_AVERAGE;
    return fork->gauged && of_mean && !runs_several_values(command_benchmark(fork)->params)
               ? phase_seconds(fork->measurement, fork->bench->measurement)
               : 0;
}

double command_deadline(const ForkSpec *fork) {
    if (fork->deadline > 0)
        return fork->deadline;
    const BenchCase *bench = fork->bench;
    double planned = phase_seconds(fork->warmup, bench->warmup) + phase_seconds(fork->measurement, bench->measurement);
    // A single shot takes as long as it takes.
    double slack = command_benchmark(fork)->mode == JMH_MODE_SINGLE_SHOT ? 3 * bench->timeout_seconds : 0;
    return ceil(3 * planned + slack + SETUP_ALLOWANCE_SECONDS);
}

char *command_line_in(const char *folder, GStrv command) {
    g_autofree char *change = host_shell_line(WORDS("cd", folder));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = command; *word; word++) {
        g_autofree char *hidden = secrets_hide_word(*word);
        g_strv_builder_add(builder, hidden);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *line = host_shell_line((const char *const *)words);
    return g_strdup_printf("%s && %s", change, line);
}

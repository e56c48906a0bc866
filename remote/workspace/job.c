#include "remote/workspace/job.h"

#include "analysis/text/pattern.h"
#include "analysis/text/plain.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"
#include "remote/secrets.h"

#include <math.h>
#include <string.h>

enum { QUOTED_LINES = 8, QUOTED_WIDTH = 300, TIMED_OUT = 124, KILLED = 137, LONGEST_WATCH_SECONDS = 30 };

void job_end_clear(JobEnd *end) {
    g_clear_pointer(&end->log, g_free);
}

char *job_name(Workspace *workspace, const char *kind) {
    return g_strdup_printf("%s-%06d", kind, ++workspace->jobs);
}

double job_patience(double seconds) {
    return seconds + 300;
}

bool job_start(Workspace *workspace, const char *name, double seconds, const char *const *words, const char *line,
               GError **err) {
    char limit[G_ASCII_DTOSTR_BUF_SIZE];
    g_auto(GStrv) argv = words_join(WORDS("start_job", name, g_ascii_dtostr(limit, sizeof limit, seconds)), words);
    g_autoptr(GBytes) input = line ? g_bytes_new_static(line, strlen(line)) : NULL;
    HostCommand command = {.argv = (const char *const *)argv, .input = input};
    g_autoptr(GBytes) output = script_call(workspace, command, REMOTE_ERROR_COMMAND, err);
    return output != NULL;
}

static Reading read_reading(const char *record, const char *label) {
    enum { UPTIME, USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, LOAD, MEMORY, OWN, FIELDS };
    g_autofree char *line = reply_value(record, label);
    double field[FIELDS] = {0}, ticks = 0;
    char *at = line;
    for (int i = 0; at && i < FIELDS; i++)
        field[i] = g_ascii_strtod(at, &at);
    for (int i = USER; i <= STEAL; i++)
        ticks += field[i];
    return (Reading){.uptime = field[UPTIME],
                     .load = field[LOAD],
                     .memory_available = field[MEMORY] * 1024,
                     .ticks = ticks,
                     .busy_ticks = field[USER] + field[NICE] + field[SYSTEM],
                     .stolen_ticks = field[STEAL],
                     .own_ticks = field[OWN]};
}

static double read_speed(const char *record) {
    const double fewest_ticks = 10;
    g_auto(GStrv) cpus = reply_values(record, "gauge");
    double ticks = 0, speeds = 0;
    for (char **cpu = cpus, *rest; *cpu; cpu++) {
        ticks += g_ascii_strtod(*cpu, &rest);
        speeds += g_ascii_strtod(rest, NULL);
    }
    return ticks >= fewest_ticks ? round(speeds / ticks) : NAN;
}

void job_read_record(const char *record, double seconds, JobEnd *end) {
    g_autofree char *code = reply_value(record, "code");
    end->code = code ? (int)g_ascii_strtoll(code, NULL, 10) : -1;
    end->before = read_reading(record, "before");
    end->after = read_reading(record, "after");
    end->speed = read_speed(record);
    g_autofree char *full = reply_value(record, "full");
    end->filled_disk = full != NULL;
    // The kernel's OOM killer gives the same status, but sooner.
    end->hung =
        (end->code == TIMED_OUT || end->code == KILLED) && end->after.uptime - end->before.uptime > seconds - 0.05;
}

bool job_await(Workspace *workspace, const char *name, double seconds, JobEnd *end, GError **err) {
    HostCommand command = {.argv = WORDS("await_job", name), .timeout = job_patience(seconds)};
    g_autoptr(GBytes) output = script_call(workspace, command, REMOTE_ERROR_COMMAND, err);
    if (!output)
        return false;
    g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
    char *gap = *text == '\n' ? text : strstr(text, "\n\n");
    end->log = g_strdup(gap ? gap + strspn(gap, "\n") : "");
    if (gap)
        *gap = '\0';
    job_read_record(text, seconds, end);
    return true;
}

bool job_watch(Workspace *workspace, const char *name, const char *what, GError **err) {
    gint64 began = g_get_monotonic_time();
    for (int pause = 2;; pause = MIN(2 * pause, LONGEST_WATCH_SECONDS)) {
        g_autofree char *seconds = g_strdup_printf("%d", pause);
        g_autofree char *reply = script_ask(workspace, WORDS("watch_job", name, seconds), REMOTE_ERROR_COMMAND, err);
        g_autofree char *line = reply ? reply_value(reply, "line") : NULL;
        if (!line)
            return reply;
        g_autofree char *hidden = secrets_hide(line), *plain = g_strstrip(plain_text(text_drop_escapes(hidden)));
        g_autofree char *start = g_utf8_substring(plain, 0, MIN(g_utf8_strlen(plain, -1), QUOTED_WIDTH));
        g_autofree char *time = duration_format(round((double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC));
        supervisor_notice(workspace->host->supervisor, NOTICE_PROGRESS, "%s, after %s: %s", what, time, start);
    }
}

HostReading job_host_reading(const JobEnd *end) {
    const double fewest_ticks = 100;
    const Reading *before = &end->before, *after = &end->after;
    double ticks = fmax(after->ticks - before->ticks, 1);
    double steal = (after->stolen_ticks - before->stolen_ticks) / ticks;
    double others = (after->busy_ticks - before->busy_ticks - (after->own_ticks - before->own_ticks)) / ticks;
    return (HostReading){round(100 * (after->uptime - before->uptime)) / 100, steal, fmax(others, 0),
                         ticks >= fewest_ticks && (steal > DISTURBING_STEAL || others > DISTURBING_OTHERS), end->speed};
}

char *job_transcript(const char *command, const JobEnd *end) {
    g_autofree char *line = secrets_hide(command), *log = secrets_hide(end->log);
    return g_strdup_printf("$ %s\n%s", line, log);
}

void job_save_log(const Workspace *workspace, const char *step, const char *subject, const char *command,
                  const JobEnd *end) {
    const char *logs = workspace->options.logs;
    if (!logs || g_mkdir_with_parents(logs, 0777) != 0)
        return;
    g_autofree char *path = g_strdup_printf("%s/%s%s%s.log", logs, step, subject ? "-" : "", subject ? subject : "");
    g_autofree char *text = job_transcript(command, end);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
}

// The lines from the first that tells of an error, else the last ones; indented, each after a newline.
static char *telling_lines(const char *log) {
    g_autofree char *colourless = pattern_replace(PATTERN("\\e\\[[0-9;]*m"), log, "");
    g_autofree char *hidden = secrets_hide(colourless), *plain = g_strstrip(plain_text(hidden));
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    // JMH ends with an exception of its own, in which the benchmark's is suppressed.
    const GRegex *alarm =
        PATTERN("(?-i)^(\\[ERROR\\]|FAILURE:|ERROR:(?!.*Benchmark caught the exception)|Error:|E: |e: |"
                "<failure>|# A fatal error|\\tSuppressed: )|: error:");
    guint count = g_strv_length(lines), first = 0;
    while (first < count && !pattern_matches(alarm, lines[first]))
        first++;
    if (first == count)
        first -= MIN(count, QUOTED_LINES);
    GString *quote = g_string_new(NULL);
    for (guint i = first, quoted = 0; i < count && quoted < QUOTED_LINES; i++) {
        if (!*g_strchomp(lines[i]) || g_str_equal(lines[i], "<failure>"))
            continue;
        g_autofree char *line = g_utf8_substring(lines[i], 0, MIN(g_utf8_strlen(lines[i], -1), QUOTED_WIDTH));
        g_string_append_printf(quote, "\n    %s", line);
        quoted++;
    }
    return g_string_free(quote, false);
}

bool job_succeeded(const JobEnd *end, RemoteError code, const char *what, GError **err) {
    if (end->code == 0)
        return true;
    if (end->filled_disk) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_HOST_DISK, "%s was about to fill the host's disk, and was killed",
                    what);
        return false;
    }
    g_autofree char *quote = telling_lines(end->log);
    g_autofree char *time = duration_format(fmax(end->after.uptime - end->before.uptime, 0));
    g_autofree char *how = end->hung ? g_strdup_printf("did not end within %s, and was killed", time)
                           : strstr(end->log, "java.lang.OutOfMemoryError") ? g_strdup("ran out of memory")
                           : end->code < 0 || end->code == KILLED ? g_strdup("was killed, perhaps for lack of memory")
                                                                  : g_strdup_printf("failed with status %d", end->code);
    if (host_says_disk_is_full(quote))
        code = REMOTE_ERROR_HOST_DISK;
    g_set_error(err, REMOTE_ERROR, end->hung ? REMOTE_ERROR_HUNG : code, "%s %s%s%s", what, how, *quote ? ":" : "",
                quote);
    return false;
}

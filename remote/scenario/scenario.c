#include "remote/scenario/scenario.h"

#include "analysis/templates.h"
#include "analysis/text/pattern.h"
#include "analysis/text/plain.h"
#include "analysis/text/text.h"
#include "remote/artifact.h"
#include "remote/attach/attach.h"
#include "remote/scenario/plan.h"
#include "remote/scenario/reading.h"
#include "remote/secrets.h"
#include "remote/workspace/entries.h"
#include "remote/workspace/fork_folder.h"
#include "remote/workspace/profiler.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILES = 256 << 20, SETUP_SECONDS = 1800, QUOTED_LINES = 10, QUOTED_WIDTH = 300, TICKS_A_SECOND = 100 };

// A path on the host that is found once in a run, or NULL before that.
static const char *known_path(const Workspace *workspace, const char *what) {
    return json_string_value(g_hash_table_lookup(workspace->answers, what));
}

static const char *remember_path(Workspace *workspace, const char *what, const char *path) {
    g_hash_table_insert(workspace->answers, g_strdup(what), json_text(path));
    return known_path(workspace, what);
}

static const char *install_attacher(Workspace *workspace, GError **err) {
    if (known_path(workspace, "attacher"))
        return known_path(workspace, "attacher");
    g_autofree char *path = g_build_filename(workspace->scratch, "attacher", NULL);
    g_autoptr(GBytes) program = attacher_for(workspace->host, err);
    return program && host_upload(workspace->host, path, program, err) &&
                   script_do(workspace, WORDS("chmod", "700", path), REMOTE_ERROR_COMMAND, err)
               ? remember_path(workspace, "attacher", path)
               : NULL;
}

bool scenario_set_up(Workspace *workspace, const Scenario *scenario, GError **err) {
    gint64 interval = 0; // each sample works out its own, so the profiler needs no trial
    if (!profiler_real_interval(workspace, &(ForkSpec){.event = "wall"}, &interval, err))
        return false;
    if (!workspace->options.rented || scenario->packages->len == 0)
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "install_packages");
    words_add(builder, scenario->packages);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *job = job_name(workspace, "setup");
    g_auto(JobEnd) end = {0};
    if (!job_start(workspace, job, SETUP_SECONDS, (const char *const *)words, NULL, err) ||
        !job_await(workspace, job, SETUP_SECONDS, &end, err))
        return false;
    job_save_log(workspace, "packages", scenario->name, "install_packages", &end);
    return job_succeeded(&end, REMOTE_ERROR_SETUP, "installing the scenario's packages", err);
}

static GHashTable *run_sample(Workspace *workspace, const SampleOrder *order, GError **err) {
    const char *attacher = install_attacher(workspace, err);
    g_autoptr(GBytes) plan = attacher ? plan_write(workspace, order, attacher, err) : NULL;
    if (!plan)
        return NULL;
    g_autofree char *job = job_name(workspace, "sample"),
                    *seconds = g_strdup_printf("%.0f", ceil(plan_deadline(order)));
    HostCommand call = {.argv = WORDS("run_sample", job, seconds, ((const TreeState *)order->fork->tree)->slot),
                        .input = plan,
                        .limit = LARGEST_FILES,
                        .timeout = job_patience(plan_deadline(order))};
    g_autoptr(GBytes) archive = script_call(workspace, call, REMOTE_ERROR_COMMAND, err);
    GHashTable *files = archive ? entries_unpack(archive) : NULL;
    if (archive && !files)
        g_set_error_literal(err, REMOTE_ERROR, REMOTE_ERROR_UNSAFE, "the sample's files are damaged or too large");
    return files;
}

// Ends the message with the last lines of a log, each indented.
static void quote_log(GError **err, const char *log) {
    g_autofree char *hidden = text_drop_escapes(secrets_hide(log)), *plain = g_strstrip(plain_text(hidden));
    if (!err || !*plain)
        return;
    g_autofree char *dense = pattern_replace(PATTERN("(?m)^\\s*\\n|^\\s+at \\S+\\(.*\\n"), plain, "");
    g_auto(GStrv) lines = g_strsplit(dense, "\n", -1);
    GString *message = g_string_append_c(g_string_new((*err)->message), ':');
    for (guint count = g_strv_length(lines), i = count - MIN(count, QUOTED_LINES); i < count; i++) {
        g_autofree char *line = g_utf8_substring(lines[i], 0, MIN(g_utf8_strlen(lines[i], -1), QUOTED_WIDTH));
        g_string_append_printf(message, "\n    %s", line);
    }
    g_free((*err)->message);
    (*err)->message = g_string_free(message, FALSE);
}

static bool check_ending(const SampleReading *reading, const JobEnd *end, GError **err) {
    g_autofree char *failure = reply_value(reading->facts, "failure");
    if (!failure || end->filled_disk)
        return job_succeeded(end, REMOTE_ERROR_SCENARIO, "the sample", err);
    g_autofree char *profiler = reply_value(reading->facts, "profiler"), *patch = reply_value(reading->facts, "patch");
    g_autofree char *sentence = plain_text(failure), *log = reading_text(reading, "failure.log", "");
    g_set_error_literal(err, REMOTE_ERROR,
                        profiler ? REMOTE_ERROR_PROFILER
                        : patch  ? REMOTE_ERROR_JAR
                                 : REMOTE_ERROR_SCENARIO,
                        sentence);
    quote_log(err, log);
    return false;
}

static bool read_histogram(Workspace *workspace, SampleReading *reading, GError **err) {
    GBytes *log = g_hash_table_lookup(reading->files, "latency.hlog");
    if (!log)
        return true;
    g_hash_table_insert(reading->kept, g_strdup(SAMPLE_FILES "/latency.hlog"), g_bytes_ref(log));
    const char *jar = known_path(workspace, "HdrHistogram"), *source = template_text("host/Latency.java");
    g_autofree char *fetched =
        jar ? NULL : artifact_fetch(workspace->host, &ARTIFACT_HDR_HISTOGRAM, reading->order->head->path, err);
    if (!jar && !fetched)
        return false;
    jar = jar ? jar : remember_path(workspace, "HdrHistogram", fetched);
    g_autofree char *key = words_digest(WORDS(source, workspace->facts.identity));
    g_autofree char *folder = g_strdup_printf("%s/profiler/latency-%s", workspace->store, key);
    g_autoptr(GBytes) input = g_bytes_new_static(source, strlen(source));
    HostCommand call = {.argv = WORDS("read_latency", folder, workspace->java, jar), .input = input};
    g_autoptr(GBytes) printed = script_call(workspace, call, REMOTE_ERROR_SCENARIO, err);
    if (printed)
        load_read_histogram(&reading->sample->load, g_bytes_get_data(printed, NULL),
                            pow(1000, reading->order->scenario->latency_unit));
    else
        g_prefix_error(err, "$JMHWHY_LATENCY could not be read as an HdrHistogram log: ");
    return printed;
}

// Sets `results` unless it is a sample of memory, whose pauses may well make requests fail.
static bool read_load(Workspace *workspace, SampleReading *reading, char **results, GError **err) {
    g_autofree char *output = reading_text(reading, "log-", "measure");
    g_autoptr(GError) problem = NULL;
    LoadResult *load = &reading->sample->load;
    if (!load_read_output(load, output, &problem)) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_SCENARIO, "the load's output: %s", problem->message);
    } else if (!read_histogram(workspace, reading, err)) {
        return false;
    } else {
        load->seconds = load->seconds > 0 ? load->seconds : reading_seconds(reading);
        if (reading->order->memory || (*results = reading_score(reading, err)))
            return true;
    }
    quote_log(err, output);
    return false;
}

// Code may well allocate nothing, or never wait for a lock.
static bool check_profile(const SampleReading *reading, GError **err) {
    if (!reading->order->fork->event || reading->worth > 0)
        return true;
    g_autofree char *unreached = reply_value(reading->facts, "unreached");
    const char *event = reading->order->fork->event;
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_PROFILER, "no process of the services gave a %s profile; %s", event,
                unreached                    ? "a JVM can be profiled only by its own user or by root"
                : g_str_equal(event, "wall") ? "that takes a JVM, and one in a container needs `pids`"
                                             : "a JVM in a container needs `pids`, and Go `pprof`");
    return false;
}

static GStrv dump_names(const SampleReading *reading) {
    g_autofree char *listing = reading_text(reading, "dumps", "");
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (LineReader in = line_reader(listing); line_next(&in);)
        if (pattern_matches(PATTERN("^\\w[\\w-]*\\.hprof\\.gz$"), in.line))
            g_strv_builder_add(names, in.line);
    return g_strv_builder_end(names);
}

static void fetch_dumps(Workspace *workspace, const SampleReading *reading, const char *sample_folder) {
    g_auto(GStrv) names = dump_names(reading);
    g_autofree char *folder = g_build_filename(sample_folder, SAMPLE_HEAP_DUMPS, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *from = g_build_filename(workspace->run, "sample", "dumps", *name, NULL);
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        mkdir(folder, 0700);
        g_autoptr(GError) problem = NULL;
        if (!fork_folder_fetch(workspace->host, from, path, &problem))
            supervisor_notice(workspace->host->supervisor, NOTICE_WARNING, "The heap dump `%s` was not fetched: %s",
                              *name, problem->message);
    }
    g_autofree char *missed = reply_value(reading->facts, "undumped");
    if (missed)
        supervisor_notice(
            workspace->host->supervisor, NOTICE_WARNING,
            "A JVM wrote no heap dump when it was asked to; its disk may be full, or the dump took over two minutes.");
}

static void keep_figures(SampleReading *reading) {
    g_auto(GStrv) dumps = dump_names(reading);
    for (char **name = dumps; *name; name++)
        g_ptr_array_add(reading->sample->dumps, g_strdup(*name));
    g_autoptr(json_t) figures = service_sample_to_json(reading->sample);
    g_autofree char *text = json_format(figures, false);
    g_hash_table_insert(reading->kept, g_strdup(SAMPLE_FIGURES), g_bytes_new(text, strlen(text)));
    if (reading->order->memory && reading->stacks->len > 0)
        g_hash_table_insert(reading->kept, g_strdup(SAMPLE_LIVE_OBJECTS),
                            fork_files_compress(reading->stacks->str, reading->stacks->len));
}

static bool judge(Workspace *workspace, SampleReading *reading, const JobEnd *end, char **results, GError **err) {
    if (!check_ending(reading, end, err))
        return false;
    reading_take_services(reading, workspace->host->supervisor);
    return read_load(workspace, reading, results, err) && check_profile(reading, err);
}

bool scenario_sample(Workspace *workspace, const SampleOrder *order, GError **err) {
    const ForkSpec *fork = order->fork;
    g_auto(ForkOutcome) outcome = {.spec = fork, .started = (double)g_get_real_time() / G_USEC_PER_SEC};
    GHashTable *files = run_sample(workspace, order, err);
    if (!files)
        return false;
    g_auto(SampleReading) reading = reading_new(order, files);
    g_autofree char *record = reading_text(&reading, "record", ""), *results = NULL;
    job_read_record(record, plan_deadline(order), &outcome.end);
    outcome.end.log = reading_logs(&reading);
    outcome.end.after.own_ticks += reading_outside_cpu(&reading) / 1e9 * TICKS_A_SECOND;
    outcome.command = plan_describe(order->scenario);
    if (!judge(workspace, &reading, &outcome.end, &results, err)) {
        g_prefix_error(err, "the scenario `%s` on %s: ", order->scenario->name, fork->tree->name);
        g_autofree char *failed = g_strconcat(fork->folder, ".failed", NULL);
        if (fork_folder_save_failed(workspace, &outcome, NULL)) // the sample's own failure matters more
            fetch_dumps(workspace, &reading, failed);
        return false;
    }
    keep_figures(&reading);
    outcome.more = reading.kept;
    outcome.interval = profiler_asked_interval(fork) ? llround(reading.worth) : 0;
    outcome.files.profile = fork_files_compress(reading.stacks->str, reading.stacks->len);
    if (!fork_folder_save(workspace, &outcome, results, err))
        return false;
    fetch_dumps(workspace, &reading, fork->folder);
    return true;
}

#include "orchestrator/actions/publish.h"

#include "analysis/report/report.h"
#include "analysis/text/plain.h"
#include "orchestrator/actions/event.h"
#include "orchestrator/error.h"

#include <errno.h>
#include <stdio.h>

// GitHub drops a step's summary over 1 MiB, and shows ten warnings a step.
enum { MAX_SUMMARY = 900000, MAX_ANNOTATIONS = 10 };

// To the file that the runner names in `variable`, if it names one.
static bool append(const char *variable, const char *text, GError **err) {
    const char *path = g_getenv(variable);
    if (!path || !*path)
        return true;
    FILE *file = fopen(path, "ae");
    bool ok = file && fputs(text, file) >= 0;
    if (file && fclose(file) != 0)
        ok = false;
    if (!ok)
        g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "cannot write %s (%s): %s", variable, path, g_strerror(errno));
    return ok;
}

static bool append_summary(const char *markdown, GError **err) {
    g_autofree char *summary = g_strconcat(markdown, "\n", NULL);
    return append("GITHUB_STEP_SUMMARY", summary, err);
}

static void add_output(GString *outputs, const char *name, const char *value) {
    if (!strpbrk(value, "\r\n")) {
        g_string_append_printf(outputs, "%s=%s\n", name, value);
        return;
    }
    g_autofree char *end = g_uuid_string_random();
    g_string_append_printf(outputs, "%s<<%s\n%s\n%s\n", name, end, value, end);
}

// An all-clear needs every benchmark to have been cleared, those of a shard that left none too.
static const char *overall_verdict(const json_t *report) {
    size_t count = json_array_size(json_object_get(report, "benchmarks"));
    bool whole = json_array_size(json_object_get(json_object_get(report, "run"), "missing_shards")) == 0;
    if (report_count_verdicts(report, "regression") > 0)
        return "regression";
    if (report_count_verdicts(report, "not_measured") == count)
        return "not_measured";
    return whole && report_count_verdicts(report, "no_regression") == count ? "no_regression" : "inconclusive";
}

static bool append_outputs(const char *status, const json_t *report, const char *folder, GError **err) {
    g_autoptr(GString) outputs = g_string_new(NULL);
    add_output(outputs, "status", status ? status : "");
    add_output(outputs, "verdict", overall_verdict(report));
    g_string_append_printf(outputs, "regressions=%zu\n", report_count_verdicts(report, "regression"));
    if (folder) {
        g_autofree char *path = g_build_filename(folder, "report.json", NULL);
        add_output(outputs, "folder", folder);
        add_output(outputs, "report", path);
    }
    return append("GITHUB_OUTPUT", outputs->str, err);
}

// For a workflow command: `special` lists the characters that would end this part of it.
static void append_escaped(GString *command, const char *text, const char *special) {
    g_autofree char *plain = plain_text(text);
    for (const char *at = plain; *at; at++)
        if (strchr(special, *at))
            g_string_append_printf(command, "%%%02X", (unsigned)*at);
        else
            g_string_append_c(command, *at);
}

static char *describe_cause(const json_t *benchmark, const json_t *cause) {
    const char *name = json_get_text(benchmark, "name");
    GString *message = g_string_new(name ? name : "A benchmark");
    double slowdown = json_get_figure(benchmark, "slowdown");
    if (slowdown > 0)
        g_string_append_printf(message, " takes %.1f%% longer.", slowdown * 100);
    else
        g_string_append(message, " is slower.");
    if (json_get_text(cause, "summary"))
        g_string_append_printf(message, " %s", json_get_text(cause, "summary"));
    if (json_get_text(cause, "fix"))
        g_string_append_printf(message, "\n%s", json_get_text(cause, "fix"));
    return g_string_free(message, false);
}

// A cause that an experiment cleared, or that has no file, marks nothing.
static bool annotate(const json_t *benchmark, const json_t *cause) {
    const json_t *proof = json_object_get(cause, "proof");
    if (!json_get_text(cause, "file") || json_has_text(proof, "outcome", "refuted"))
        return false;
    g_autofree char *message = describe_cause(benchmark, cause);
    g_autoptr(GString) command = g_string_new("::warning file=");
    append_escaped(command, json_get_text(cause, "file"), "%\r\n:,");
    if (json_get_integer(cause, "line") > 0)
        g_string_append_printf(command, ",line=%" G_GINT64_FORMAT, json_get_integer(cause, "line"));
    g_string_append_printf(
        command, ",title=%s cause of a slowdown::", json_has_text(proof, "outcome", "confirmed") ? "Proven" : "Likely");
    append_escaped(command, message, "%\r\n");
    fprintf(stderr, "%s\n", command->str);
    return true;
}

// Every regression's best cause comes before any second one.
static void annotate_all(const json_t *benchmarks) {
    int room = MAX_ANNOTATIONS;
    for (size_t rank = 0; rank < MAX_ANNOTATIONS; rank++)
        for (size_t i = 0; room > 0 && i < json_array_size(benchmarks); i++) {
            const json_t *benchmark = json_array_get(benchmarks, i);
            if (json_has_text(benchmark, "verdict", "regression"))
                room -= annotate(benchmark, json_array_get(json_object_get(benchmark, "causes"), rank));
        }
}

bool actions_publish(const json_t *report, const char *status, const char *folder, GError **err) {
    if (!actions_running())
        return true;
    annotate_all(json_object_get(report, "benchmarks"));
    g_autofree char *markdown = report_markdown(report, MAX_SUMMARY);
    return append_outputs(status, report, folder, err) && append_summary(markdown, err);
}

bool actions_publish_no_run(const char *status, const char *reason, GError **err) {
    g_autofree char *plain = plain_text(reason);
    g_autoptr(GString) quoted = g_string_new(plain);
    g_string_replace(quoted, "\n", "\n    ", 0); // as code, since it may quote a comment or a branch
    g_autofree char *summary = g_strconcat("jmhwhy measured nothing.\n\n    ", quoted->str, NULL);
    return !actions_running() || (append_outputs(status, NULL, NULL, err) && append_summary(summary, err));
}

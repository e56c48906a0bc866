#include "orchestrator/actions/publish.h"

#include "analysis/report/render.h"
#include "analysis/report/report_json.h"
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

// An all-clear needs every affected benchmark to have been cleared, those of a shard that left none too.
static Verdict overall_verdict(const Report *report) {
    size_t count = report->benchmarks->len, skipped = 0;
    for (guint i = 0; i < count; i++)
        skipped += row_is_unaffected(((const BenchmarkReport *)report->benchmarks->pdata[i])->row);
    if (report_count(report, VERDICT_REGRESSION) > 0)
        return VERDICT_REGRESSION;
    if (report_count(report, VERDICT_NOT_MEASURED) == count)
        return VERDICT_NOT_MEASURED;
    bool clear = report->run.missing_shards->len == 0 && report_count(report, VERDICT_NO_REGRESSION) + skipped == count;
    return clear ? VERDICT_NO_REGRESSION : VERDICT_INCONCLUSIVE;
}

static bool append_outputs(const char *status, const Report *report, const char *folder, GError **err) {
    g_autoptr(GString) outputs = g_string_new(NULL);
    add_output(outputs, "status", status ? status : "");
    add_output(outputs, "verdict", verdict_name(overall_verdict(report)));
    g_string_append_printf(outputs, "regressions=%zu\n", report_count(report, VERDICT_REGRESSION));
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

static char *describe_cause(const Diagnosis *diagnosis, const Cause *cause) {
    GString *message = g_string_new(diagnosis->benchmark->name);
    g_string_append_printf(message, " takes %.1f%% longer. %s", diagnosis->triage.slowdown * 100, cause->summary);
    if (cause->fix)
        g_string_append_printf(message, "\n%s", cause->fix);
    return g_string_free(message, false);
}

// A cause that an experiment cleared, or that has no file, marks nothing.
static bool annotate(const Diagnosis *diagnosis, const Cause *cause) {
    if (!cause->place.file || cause_outcome(cause) == PROOF_REFUTED)
        return false;
    g_autofree char *message = describe_cause(diagnosis, cause);
    g_autoptr(GString) command = g_string_new("::warning file=");
    append_escaped(command, cause->place.file, "%\r\n:,");
    if (cause->place.line > 0)
        g_string_append_printf(command, ",line=%u", cause->place.line);
    g_string_append_printf(
        command, ",title=%s cause of a slowdown::", cause_outcome(cause) == PROOF_CONFIRMED ? "Proven" : "Likely");
    append_escaped(command, message, "%\r\n");
    fprintf(stderr, "%s\n", command->str);
    return true;
}

// Every regression's best cause comes before any second one.
static void annotate_all(const GPtrArray *benchmarks) {
    int room = MAX_ANNOTATIONS;
    for (guint rank = 0; rank < MAX_ANNOTATIONS; rank++)
        for (guint i = 0; room > 0 && i < benchmarks->len; i++) {
            const Diagnosis *diagnosis = ((const BenchmarkReport *)benchmarks->pdata[i])->diagnosis;
            if (diagnosis->triage.verdict == VERDICT_REGRESSION && rank < diagnosis->causes->len)
                room -= annotate(diagnosis, diagnosis->causes->pdata[rank]);
        }
}

bool actions_publish(const Report *report, const char *status, const char *folder, GError **err) {
    if (!actions_running())
        return true;
    annotate_all(report->benchmarks);
    g_autoptr(json_t) json = report_to_json(report);
    g_autofree char *markdown = report_markdown(json, MAX_SUMMARY);
    return append_outputs(status, report, folder, err) && append_summary(markdown, err);
}

bool actions_publish_no_run(const char *status, const char *reason, GError **err) {
    g_autofree char *plain = plain_text(reason);
    g_autoptr(GString) quoted = g_string_new(plain);
    g_string_replace(quoted, "\n", "\n    ", 0); // as code, since it may quote a comment or a branch
    g_autofree char *summary = g_strconcat("jmhwhy measured nothing.\n\n    ", quoted->str, NULL);
    g_autoptr(Report) nothing = report_new();
    return !actions_running() || (append_outputs(status, nothing, NULL, err) && append_summary(summary, err));
}

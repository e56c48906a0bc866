#include "orchestrator/actions.h"

#include "analysis/plain.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"

#include <errno.h>
#include <stdio.h>

#define TIER_LABEL ACTIONS_LABEL ":tier="
#define SKIP_LABEL ACTIONS_LABEL ":skip"

// GitHub drops a step's summary over 1 MiB, and shows ten warnings a step.
enum { MAX_SUMMARY = 1000 * 1000, MAX_ANNOTATIONS = 10 };

static bool in_actions(void) {
    return g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") == 0;
}

// NULL for blank text, which is what an input that was not filled in holds.
static char *copy_given(const char *text) {
    g_autofree char *copy = g_strstrip(g_strdup(text ? text : ""));
    return *copy ? g_steal_pointer(&copy) : NULL;
}

// Labels are the same in any letter case, on GitHub as here.
static bool label_is(const char *label, const char *name) {
    return label && g_ascii_strcasecmp(label, name) == 0;
}

static char *label_tier(const char *label) {
    bool names_tier = label && g_ascii_strncasecmp(label, TIER_LABEL, strlen(TIER_LABEL)) == 0;
    return names_tier ? copy_given(label + strlen(TIER_LABEL)) : NULL;
}

bool actions_label_skips(const char *label) {
    return label_is(label, SKIP_LABEL);
}

static bool read_labels(ActionsEvent *event, const json_t *payload, const json_t *labels, GError **err) {
    const char *added =
        json_has_text(payload, "action", "labeled") ? json_get_text(json_object_get(payload, "label"), "name") : NULL;
    g_autoptr(GPtrArray) tiers = g_ptr_array_new_null_terminated(0, g_free, true);
    bool skipped = actions_label_skips(added);
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_get_text(json_array_get(labels, i), "name");
        char *tier = label_tier(label);
        if (tier)
            g_ptr_array_add(tiers, tier);
        skipped |= actions_label_skips(label);
    }
    event->tier = label_tier(added);
    if (skipped) {
        event->skip = g_strdup("The pull request has the label `" SKIP_LABEL "`.");
    } else if (added && !event->tier && !label_is(added, ACTIONS_LABEL)) {
        event->skip = g_strdup("The label that was added is neither `" ACTIONS_LABEL "` nor `" TIER_LABEL "NAME`.");
    } else if (!event->tier && tiers->len > 1) {
        g_autofree char *names = g_strjoinv(", ", (char **)tiers->pdata);
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the labels name several tiers (%s); remove all but one", names);
        return false;
    } else if (!event->tier && tiers->len == 1) {
        event->tier = g_strdup(tiers->pdata[0]);
    }
    return true;
}

static bool read_pull_request(ActionsEvent *event, const json_t *payload, GError **err) {
    const json_t *pull = json_object_get(payload, "pull_request");
    const json_t *head = json_object_get(pull, "head"), *base = json_object_get(pull, "base");
    const char *from = json_get_text(json_object_get(head, "repo"), "full_name"); // null once a fork is deleted
    event->pr = (int)json_get_integer(pull, "number");
    event->head = copy_given(json_get_text(head, "sha"));
    event->base_ref = copy_given(json_get_text(base, "ref"));
    event->fork = !from || !json_has_text(json_object_get(base, "repo"), "full_name", from);
    return read_labels(event, payload, json_object_get(pull, "labels"), err);
}

static bool read_dispatch(ActionsEvent *event, const json_t *inputs, GError **err) {
    g_autofree char *pr = copy_given(json_get_text(inputs, "pr"));
    gint64 number = json_get_integer(inputs, "pr");
    if (pr && !g_ascii_string_to_signed(pr + (*pr == '#'), 10, 1, G_MAXINT, &number, NULL)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the input `pr` takes a pull request's number, not `%s`", pr);
        return false;
    }
    event->pr = (int)number;
    event->tier = copy_given(json_get_text(inputs, "tier"));
    event->head = copy_given(json_get_text(inputs, "sha"));
    if (event->head && !g_regex_match_simple("^[0-9a-fA-F]{7,40}$", event->head, G_REGEX_RAW, 0)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the input `sha` takes a commit's id, not `%s`", event->head);
        return false;
    }
    return true;
}

static bool read_payload(ActionsEvent *event, const json_t *payload, GError **err) {
    const json_t *issue = json_object_get(payload, "issue");
    if (json_is_object(json_object_get(payload, "pull_request")))
        return read_pull_request(event, payload, err);
    if (json_is_object(json_object_get(issue, "pull_request"))) { // a comment on one
        event->pr = (int)json_get_integer(issue, "number");
        return read_labels(event, payload, json_object_get(issue, "labels"), err);
    }
    return g_strcmp0(g_getenv("GITHUB_EVENT_NAME"), "workflow_dispatch") != 0 ||
           read_dispatch(event, json_object_get(payload, "inputs"), err);
}

ActionsEvent *actions_event_read(GError **err) {
    g_autoptr(ActionsEvent) event = g_new0(ActionsEvent, 1);
    const char *path = g_getenv("GITHUB_EVENT_PATH");
    event->in_actions = in_actions();
    if (!event->in_actions || !path || !*path)
        return g_steal_pointer(&event);
    g_autoptr(json_t) payload = file_read_json(path, err);
    if (payload && read_payload(event, payload, err))
        return g_steal_pointer(&event);
    g_prefix_error(err, "reading the workflow's event: ");
    return NULL;
}

void actions_event_free(ActionsEvent *event) {
    if (!event)
        return;
    g_free(event->head);
    g_free(event->base_ref);
    g_free(event->tier);
    g_free(event->skip);
    g_free(event);
}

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
    g_autoptr(GString) summary = g_string_new(markdown);
    if (summary->len > MAX_SUMMARY) {
        g_string_truncate(summary, g_utf8_find_prev_char(summary->str, summary->str + MAX_SUMMARY) - summary->str);
        g_string_append(summary, "\n\nThe rest is in the run folder's report.md.");
    }
    g_string_append_c(summary, '\n');
    return append("GITHUB_STEP_SUMMARY", summary->str, err);
}

static void add_output(GString *outputs, const char *name, const char *value) {
    if (!strpbrk(value, "\r\n")) {
        g_string_append_printf(outputs, "%s=%s\n", name, value);
        return;
    }
    g_autofree char *end = g_uuid_string_random();
    g_string_append_printf(outputs, "%s<<%s\n%s\n%s\n", name, end, value, end);
}

static size_t count_verdicts(const json_t *benchmarks, const char *verdict) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(benchmarks); i++)
        count += json_has_text(json_array_get(benchmarks, i), "verdict", verdict);
    return count;
}

// An all-clear needs every benchmark to have been cleared.
static const char *overall_verdict(const json_t *benchmarks) {
    size_t count = json_array_size(benchmarks);
    if (count_verdicts(benchmarks, "regression") > 0)
        return "regression";
    if (count_verdicts(benchmarks, "not_measured") == count)
        return "not_measured";
    return count_verdicts(benchmarks, "no_regression") == count ? "no_regression" : "inconclusive";
}

static bool append_outputs(const char *status, const json_t *benchmarks, const char *folder, GError **err) {
    g_autoptr(GString) outputs = g_string_new(NULL);
    add_output(outputs, "status", status ? status : "");
    add_output(outputs, "verdict", overall_verdict(benchmarks));
    g_string_append_printf(outputs, "regressions=%zu\n", count_verdicts(benchmarks, "regression"));
    if (folder) {
        g_autofree char *report = g_build_filename(folder, "report.json", NULL);
        add_output(outputs, "folder", folder);
        add_output(outputs, "report", report);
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

bool actions_publish(const json_t *report, const char *markdown, const char *folder, GError **err) {
    if (!in_actions())
        return true;
    const json_t *benchmarks = json_object_get(report, "benchmarks");
    annotate_all(benchmarks);
    return append_outputs(json_get_text(report, "status"), benchmarks, folder, err) && append_summary(markdown, err);
}

bool actions_publish_no_run(const char *status, const char *reason, GError **err) {
    g_autofree char *plain = plain_text(reason);
    g_autoptr(GString) quoted = g_string_new(plain);
    g_string_replace(quoted, "\n", "\n    ", 0); // as code, since it may quote a comment or a branch
    g_autofree char *summary = g_strconcat("jmhwhy measured nothing.\n\n    ", quoted->str, NULL);
    return !in_actions() || (append_outputs(status, NULL, NULL, err) && append_summary(summary, err));
}

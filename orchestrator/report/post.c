#include "orchestrator/report/post.h"

#include "analysis/report/render.h"
#include "analysis/report/report_json.h"
#include "orchestrator/error.h"
#include "orchestrator/report/earlier.h"

// What follows this line, up to the trace, is about a later run than the report above it.
#define LATER_RUN "\n<!-- jmhwhy later run -->\n"

// In bytes. Every report leaves room for a later run's failure.
enum { MARKER_ROOM = 400, LATER_ROOM = 3000 };

// The comment that is there already, in its parts.
typedef struct {
    int length;        // of its report; 0 if it has none
    int progress;      // as earlier_trace takes it
    const char *trace; // to the comment's end
} Present;

static Present read_present(const char *body) {
    Present present = {0};
    if (body && (present.trace = earlier_find_trace(body, &present.progress))) {
        const char *later = strstr(body, LATER_RUN);
        present.length = (int)((later && later < present.trace ? later : present.trace) - body);
    }
    return present;
}

static char *add_later_run(const char *body, Present present, const char *text) {
    return g_strdup_printf("%.*s" LATER_RUN "\n---\n\n%s\n\n%s", present.length, body, text, present.trace);
}

// A verdict, a cause and its proof each count for one.
static int progress_of(const Report *report) {
    if (g_str_equal(report->ending.status, "complete"))
        return EARLIER_COMPLETE;
    int progress = 0;
    for (guint i = 0; i < report->benchmarks->len; i++) {
        const Diagnosis *diagnosis = ((const BenchmarkReport *)report->benchmarks->pdata[i])->diagnosis;
        const Cause *cause = diagnosis->causes->len ? diagnosis->causes->pdata[0] : NULL;
        progress += (diagnosis->triage.verdict != VERDICT_NOT_MEASURED) + (cause != NULL) +
                    (cause_outcome(cause) == PROOF_CONFIRMED);
    }
    return progress;
}

// A report takes the place of the present one, unless its run stopped before it had come as far.
static char *compose_report(const char *body, const void *data) {
    const Report *report = data;
    g_autoptr(json_t) json = report_to_json(report);
    Present present = read_present(body);
    if (present.length && present.progress > progress_of(report)) {
        int room = GITHUB_COMMENT_BYTES - MARKER_ROOM - present.length - (int)strlen(present.trace);
        g_autofree char *markdown = report_markdown(json, MAX(room, 1));
        g_autofree char *text =
            g_strdup_printf("**A later run on this commit did not finish**, so the report above stands.\n\n"
                            "<details><summary>Why it stopped, and what it had measured</summary>\n\n%s\n</details>",
                            markdown);
        return add_later_run(body, present, text);
    }
    g_autofree char *trace = earlier_trace(json, progress_of(report));
    g_autofree char *markdown = report_markdown(json, GITHUB_COMMENT_BYTES - MARKER_ROOM - LATER_ROOM - strlen(trace));
    return g_strconcat(markdown, "\n", trace, "\n", NULL);
}

static char *compose_progress(const char *body, const void *comparison) {
    Present present = read_present(body);
    if (!present.length || present.progress == 0)
        return g_strconcat(REPORT_MARKER "\n## jmhwhy is measuring\n\n", (const char *)comparison, "\n", NULL);
    g_autofree char *text = g_strconcat("**jmhwhy is measuring again.** ", (const char *)comparison, NULL);
    return add_later_run(body, present, text);
}

static char *marker_of(const char *head, const char *selection) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, selection, -1);
    return g_strdup_printf("<!-- jmhwhy %.40s %.12s -->", head, digest);
}

static char *put(GitHub *github, int pr, const char *marker, GitHubCompose *compose, const void *data, GError **err) {
    g_autoptr(GError) problem = NULL;
    char *url = github_comment_put(github, pr, marker, compose, data, &problem);
    if (!url)
        g_set_error(err, RUN_ERROR, RUN_ERROR_POST, "posting to pull request %d: %s", pr, problem->message);
    return url;
}

char *post_report(GitHub *github, const Report *report, GError **err) {
    g_autofree char *marker = marker_of(report->commits[ARM_HEAD], report->run.selection);
    return put(github, report->run.pr, marker, compose_report, report, err);
}

char *post_progress(GitHub *github, const RunRecord *run, GError **err) {
    const char *head = run->commits[ARM_HEAD], *job = g_getenv("GITHUB_RUN_ID");
    g_autofree char *link =
        job && *job && strspn(job, "0123456789") == strlen(job)
            ? g_strdup_printf(" [Follow the job](%s/actions/runs/%s).", github_repository_url(github), job)
            : g_strdup("");
    g_autofree char *comparison =
        g_strdup_printf("It compares `%.10s` with `%.10s`; the report will replace this comment.%s", head,
                        run->commits[ARM_BASE], link);
    g_autofree char *marker = marker_of(head, run->selection);
    return put(github, run->pr, marker, compose_progress, comparison, err);
}

char *post_describe_move(GitHub *github, const RunRecord *run) {
    const char *measured = run->commits[ARM_HEAD];
    g_autofree char *head = github_pull_head(github, run->pr);
    if (!head || g_str_equal(head, measured) || g_strcmp0(head, run->pull_head) == 0)
        return NULL;
    return g_strdup_printf("The pull request has moved on to %.10s since this run began. This report is about %.10s.",
                           head, measured);
}

#include "orchestrator/report/post.h"

#include "analysis/report/render.h"
#include "analysis/report/report_json.h"
#include "orchestrator/error.h"
#include "orchestrator/report/earlier.h"

enum { MARKER_ROOM = 200 };

static char *put(GitHub *github, int pr, const char *head, const char *selection, const char *body, GError **err) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, selection, -1);
    g_autofree char *marker = g_strdup_printf("<!-- jmhwhy %.40s %.12s -->", head, digest);
    g_autoptr(GError) problem = NULL;
    char *url = github_comment_put(github, pr, marker, body, &problem);
    if (!url)
        g_set_error(err, RUN_ERROR, RUN_ERROR_POST, "posting to pull request %d: %s", pr, problem->message);
    return url;
}

char *post_report(GitHub *github, const Report *report, GError **err) {
    g_autoptr(json_t) json = report_to_json(report);
    g_autofree char *trace = earlier_trace(json);
    g_autofree char *markdown = report_markdown(json, GITHUB_COMMENT_BYTES - MARKER_ROOM - strlen(trace));
    g_autofree char *body = g_strconcat(markdown, "\n", trace, "\n", NULL);
    return put(github, report->run.pr, report->commits[ARM_HEAD], report->run.selection, body, err);
}

char *post_progress(GitHub *github, const RunRecord *run, GError **err) {
    const char *head = run->commits[ARM_HEAD], *job = g_getenv("GITHUB_RUN_ID");
    g_autofree char *link =
        job && *job && strspn(job, "0123456789") == strlen(job)
            ? g_strdup_printf(" [Follow the job](%s/actions/runs/%s).", github_repository_url(github), job)
            : g_strdup("");
    g_autofree char *body =
        g_strdup_printf(REPORT_MARKER "\n## jmhwhy is measuring\n\nIt compares `%.10s` with `%.10s`; "
                                      "the report will replace this comment.%s\n",
                        head, run->commits[ARM_BASE], link);
    return put(github, run->pr, head, run->selection, body, err);
}

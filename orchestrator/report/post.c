#include "orchestrator/report/post.h"

#include "analysis/report/report.h"
#include "orchestrator/error.h"
#include "orchestrator/report/earlier.h"

enum { MARKER_ROOM = 200 };

static char *put(GitHub *github, const json_t *run, const char *head, const char *body, GError **err) {
    int pr = (int)json_get_integer(run, "pr");
    g_autofree char *selection = g_compute_checksum_for_string(G_CHECKSUM_SHA256, json_get_text(run, "selection"), -1);
    g_autofree char *marker = g_strdup_printf("<!-- jmhwhy %.40s %.12s -->", head, selection);
    g_autoptr(GError) problem = NULL;
    char *url = github_comment_put(github, pr, marker, body, &problem);
    if (!url)
        g_set_error(err, RUN_ERROR, RUN_ERROR_POST, "posting to pull request %d: %s", pr, problem->message);
    return url;
}

char *post_report(GitHub *github, const json_t *report, GError **err) {
    g_autofree char *trace = earlier_trace(report);
    g_autofree char *markdown = report_markdown(report, GITHUB_COMMENT_BYTES - MARKER_ROOM - strlen(trace));
    g_autofree char *body = g_strconcat(markdown, "\n", trace, "\n", NULL);
    return put(github, json_object_get(report, "run"), json_get_text(json_object_get(report, "head"), "commit"), body,
               err);
}

char *post_progress(GitHub *github, const json_t *subject, GError **err) {
    const char *head = json_get_text(subject, "head"), *job = g_getenv("GITHUB_RUN_ID");
    g_autofree char *link =
        job && *job && strspn(job, "0123456789") == strlen(job)
            ? g_strdup_printf(" [Follow the job](%s/actions/runs/%s).", github_repository_url(github), job)
            : g_strdup("");
    g_autofree char *body =
        g_strdup_printf(REPORT_MARKER "\n## jmhwhy is measuring\n\nIt compares `%.10s` with `%.10s`; "
                                      "the report will replace this comment.%s\n",
                        head, json_get_text(subject, "base"), link);
    return put(github, subject, head, body, err);
}

#include "analysis/report/report.h"
#include "analysis/report/story.h"
#include "analysis/templates.h"

// In the order in which they need each other.
static const char *const SCRIPTS[] = {"report/dom.js",     "report/format.js",  "report/tree.js",   "report/flame.js",
                                      "report/methods.js", "report/profile.js", "report/charts.js", "report/host.js",
                                      "report/finding.js", "report/main.js"};
static const char *const STYLES[] = {"report/theme.css", "report/layout.css", "report/charts.css",
                                     "report/profile.css"};

static json_t *tell_cause(const Story *story, const Finding *finding, const json_t *cause) {
    return json_pack("{s:s, s:s, s:s, s:s?, s:s?, s:s, s:b, s:b}", "standing", story_standing(finding, cause),
                     "category", story_category(story, cause), "place", story_place(story, cause), "url",
                     story_line_url(story, cause), "commit_url",
                     story_commit_url(story, json_get_text(cause, "commit")), "proof", story_proof(story, cause),
                     "refuted", cause_is_refuted(cause), "named", !cause_is_unexplained(cause));
}

// What `tell` says of each element of an array.
static json_t *tell_each(const Story *story, const json_t *array, const char *(*tell)(const Story *, const json_t *)) {
    json_t *told = json_array(), *element;
    size_t i;
    json_array_foreach(array, i, element)
        json_array_append_new(told, json_text(tell(story, element)));
    return told;
}

static json_t *tell_finding(const Story *story, const Finding *finding) {
    const json_t *benchmark = finding->benchmark, *cause;
    json_t *causes = json_array();
    size_t i;
    json_array_foreach(json_object_get(benchmark, "causes"), i, cause)
        json_array_append_new(causes, tell_cause(story, finding, cause));
    return json_pack("{s:I, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:o, s:o, s:o}", "index", (json_int_t)finding->index,
                     "label", finding->label, "verdict", finding_verdict(finding->kind), "slowdown",
                     phrase_estimate(story->pool, benchmark, "slowdown", phrase_change), "why",
                     story_why(story, finding), "triage", story_triage(story, benchmark), "profiled",
                     story_profiled(story, benchmark), "samples", story_samples(story, benchmark), "causes", causes,
                     "concerns", tell_each(story, json_object_get(benchmark, "concerns"), story_category),
                     "experiments", tell_each(story, json_object_get(benchmark, "experiments"), story_experiment));
}

// The story's sentences, so that the page words things as the comment does. templates/report/types.d.ts has the form.
static json_t *tell_story(const Story *story) {
    const json_t *report = story->report;
    json_t *findings = json_array();
    for (size_t i = 0; i < story->count; i++)
        json_array_append_new(findings, tell_finding(story, &story->findings[i]));
    return json_pack("{s:s, s:[s, s], s:s, s:b, s:s?, s:s?, s:o, s:o, s:o, s:o}", "headline", story_headline(story),
                     "alerts", story_stopped(story), story_missing_shards(story), "spent", story_spent(story),
                     "profiles_only", story->profiles_only, "base_url",
                     story_commit_url(story, json_get_text(json_object_get(report, "base"), "commit")), "head_url",
                     story_commit_url(story, json_get_text(json_object_get(report, "head"), "commit")), "earlier",
                     tell_each(story, json_object_get(report, "earlier"), story_earlier), "sources",
                     tell_each(story, json_object_get(report, "bytecode"), story_line_url), "provenance",
                     story_provenance(story), "findings", findings);
}

// The files as one. Scripts then share a module, and need no imports from each other.
static char *bundle(const char *const *names, size_t count) {
    g_autoptr(GString) text = g_string_new("\n");
    for (size_t i = 0; i < count; i++)
        g_string_append(text, template_text(names[i]));
    g_autoptr(GRegex) imports = g_regex_new("^import [^;]*;\n", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(imports, text->str, -1, 0, "", 0, NULL);
}

// How a content security policy names the one script and the one style sheet that may apply.
static char *digest_of(const char *text) {
    guint8 digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

// JSON without a single "<", so that nothing in it can end its script element. GString's replace would be quadratic.
static char *embeddable(const json_t *value) {
    g_autofree char *text = json_format(value, false);
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    return g_strjoinv("\\u003c", pieces);
}

char *report_html(const json_t *report, const json_t *graphs) {
    g_autoptr(Story) story = story_new(report);
    g_autoptr(json_t) page =
        json_pack("{s:O, s:O?, s:o}", "report", report, "graphs", graphs, "story", tell_story(story));
    g_autofree char *data = embeddable(page);
    g_autofree char *script = bundle(SCRIPTS, G_N_ELEMENTS(SCRIPTS)), *styles = bundle(STYLES, G_N_ELEMENTS(STYLES));
    g_autofree char *script_digest = digest_of(script), *styles_digest = digest_of(styles);

    GString *html = g_string_new(template_text("report/page.html"));
    g_string_replace(html, "{{script digest}}", script_digest, 1);
    g_string_replace(html, "{{styles digest}}", styles_digest, 1);
    g_string_replace(html, "{{styles}}", styles, 1);
    g_string_replace(html, "{{script}}", script, 1);
    g_string_replace(html, "{{data}}", data, 1); // last, since it may hold any of the others
    return g_string_free(html, FALSE);
}

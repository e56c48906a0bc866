#include "analysis/report/outline.h"
#include "analysis/report/render.h"
#include "analysis/templates.h"

// In the order in which they need each other.
#define EXPLORER_SCRIPTS                                                                                               \
    "report/dom.js", "report/format.js", "report/tree.js", "report/flame.js", "report/relatives.js",                   \
        "report/methods.js", "report/search.js", "report/profile.js"
static const char *const SCRIPTS[] = {EXPLORER_SCRIPTS,     "report/charts.js",  "report/host.js", "report/lines.js",
                                      "report/scenario.js", "report/finding.js", "report/main.js", NULL};
static const char *const PROFILE_SCRIPTS[] = {EXPLORER_SCRIPTS, "report/alone.js", NULL};
static const char *const STYLES[] = {"report/theme.css", "report/layout.css", "report/charts.css", "report/profile.css",
                                     NULL};

static json_t *tell_cause(const Outline *outline, const Finding *finding, const json_t *cause) {
    return json_pack("{s:s, s:s, s:s, s:s?, s:s?, s:s, s:b, s:b}", "standing", outline_standing(finding, cause),
                     "category", outline_category(outline, cause), "place", outline_place(outline, cause), "url",
                     outline_line_url(outline, cause), "commit_url",
                     outline_commit_url(outline, json_get_text(cause, "commit")), "proof",
                     outline_proof(outline, cause), "refuted", cause_is_refuted(cause), "named",
                     !cause_is_unexplained(cause));
}

// What `tell` says of each element of an array.
static json_t *tell_each(const Outline *outline, const json_t *array,
                         const char *(*tell)(const Outline *, const json_t *)) {
    json_t *told = json_array(), *element;
    size_t i;
    json_array_foreach(array, i, element)
        json_array_append_new(told, json_text(tell(outline, element)));
    return told;
}

static json_t *tell_finding(const Outline *outline, const Finding *finding) {
    const json_t *benchmark = finding->benchmark, *cause;
    json_t *causes = json_array();
    size_t i;
    json_array_foreach(json_object_get(benchmark, "causes"), i, cause)
        json_array_append_new(causes, tell_cause(outline, finding, cause));
    return json_pack("{s:I, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:o, s:o, s:o}", "index",
                     (json_int_t)finding->index, "label", finding->label, "verdict", finding_verdict(finding->kind),
                     "slowdown", phrase_estimate(outline->pool, benchmark, "slowdown", phrase_change), "why",
                     outline_why(outline, finding), "triage", outline_triage(outline, benchmark), "profiled",
                     outline_profiled(outline, benchmark), "costs", outline_costs(outline, benchmark), "samples",
                     outline_samples(outline, benchmark), "causes", causes, "concerns",
                     tell_each(outline, json_object_get(benchmark, "concerns"), outline_category), "experiments",
                     tell_each(outline, json_object_get(benchmark, "experiments"), outline_experiment));
}

static json_t *tell_changes(const Outline *outline) {
    json_t *told = json_array();
    for (guint i = 0; i < outline->changes->len; i++) {
        const json_t *change = outline->changes->pdata[i];
        json_array_append_new(told, json_pack("{s:O?, s:O?, s:O?, s:s, s:s?}", "name", json_object_get(change, "name"),
                                              "change", json_object_get(change, "change"), "size",
                                              json_object_get(change, "size"), "place", outline_place(outline, change),
                                              "url", outline_line_url(outline, change)));
    }
    return told;
}

// The outline's sentences, so that the page words things as the comment does. templates/report/types.d.ts has the form.
static json_t *tell_outline(const Outline *outline) {
    const json_t *report = outline->report;
    json_t *findings = json_array();
    for (size_t i = 0; i < outline->count; i++)
        json_array_append_new(findings, tell_finding(outline, &outline->findings[i]));
    return json_pack(
        "{s:s, s:[s, s], s:s, s:s, s:b, s:s?, s:s?, s:o, s:s, s:o, s:o, s:o}", "headline", outline_headline(outline),
        "alerts", outline_stopped(outline), outline_missing_shards(outline), "quoted_log", outline_quoted_log(outline),
        "spent", outline_spent(outline), "profiles_only", outline->profiles_only, "base_url",
        outline_commit_url(outline, json_get_text(json_object_get(report, "base"), "commit")), "head_url",
        outline_commit_url(outline, json_get_text(json_object_get(report, "head"), "commit")), "earlier",
        tell_each(outline, json_object_get(report, "earlier"), outline_earlier), "changed", outline_changes(outline),
        "changes", tell_changes(outline), "provenance", outline_provenance(outline), "findings", findings);
}

// The files as one. Scripts then share a module, and need no imports from each other.
static char *bundle(const char *const *names) {
    g_autoptr(GString) text = g_string_new("\n");
    for (; *names; names++)
        g_string_append(text, template_text(*names));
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

static char *page_of(const json_t *page, const char *const *scripts) {
    g_autofree char *data = embeddable(page);
    g_autofree char *script = bundle(scripts), *styles = bundle(STYLES);
    g_autofree char *script_digest = digest_of(script), *styles_digest = digest_of(styles);

    GString *html = g_string_new(template_text("report/page.html"));
    g_string_replace(html, "{{script digest}}", script_digest, 1);
    g_string_replace(html, "{{styles digest}}", styles_digest, 1);
    g_string_replace(html, "{{styles}}", styles, 1);
    g_string_replace(html, "{{script}}", script, 1);
    g_string_replace(html, "{{data}}", data, 1); // last, since it may hold any of the others
    return g_string_free(html, FALSE);
}

char *report_html(const json_t *report, const json_t *graphs) {
    g_autoptr(Outline) outline = outline_new(report);
    json_t *shown = json_copy((json_t *)report);
    json_object_del(shown, "bytecode"); // which can be most of it; the outline has those worth listing
    g_autoptr(json_t) page =
        json_pack("{s:o, s:O?, s:o}", "report", shown, "graphs", graphs, "outline", tell_outline(outline));
    return page_of(page, SCRIPTS);
}

char *profile_html(const json_t *page) {
    return page_of(page, PROFILE_SCRIPTS);
}

#include "analysis/report/section.h"

#include "analysis/report/scenario.h"
#include "analysis/report/tables.h"

#include <string.h>

enum { CAUSES_SHOWN = 5, PATCH_TO_HUNK_LINES = 3, PATCH_LINES_UNFOLDED = 18 };

// "**Label:** text", or nothing without text.
static Markup labelled(const Writer *w, const char *label, Markup text) {
    if (!*text)
        return "";
    return phrase(w->pool, "%s %s", document_stress(w->doc, TONE_STRONG, phrase(w->pool, "%s:", label)), text);
}

// "JIT de-inlining in Buf.putInt at Buf.java:41, commit 1f0c9a77be"
static Markup name_cause(const Writer *w, const json_t *cause, bool with_place) {
    const char *commit = json_get_text(cause, "commit");
    const json_t *dependency = json_object_get(cause, "dependency");
    const char *what = phrase_join(w->pool, outline_category(w->outline, cause), " in ",
                                   with_place ? phrase_method(w->pool, json_get_text(cause, "method")) : "");
    if (json_is_object(dependency)) {
        const char *versions =
            phrase_join(w->pool, json_get_text(dependency, "base"), " → ", json_get_text(dependency, "head"));
        what =
            phrase_join(w->pool, what, ", from ",
                        phrase_join(w->pool, phrase_name(w->pool, json_get_text(dependency, "name")), " ", versions));
    }
    Markup text = phrase_join(w->pool, document_say(w->doc, what), " at ", with_place ? writer_place(w, cause) : "");
    Markup blamed = document_link(w->doc, document_say(w->doc, phrase_commit(w->pool, commit)),
                                  outline_commit_url(w->outline, commit));
    return phrase_join(w->pool, text, ", commit ", blamed);
}

// The name and the summary. Where that begins with the method and its place, they are said once, and linked there.
static Markup tell_cause(const Writer *w, const json_t *cause) {
    const char *summary = json_get_text(cause, "summary");
    const char *method = phrase_method(w->pool, json_get_text(cause, "method"));
    bool leads = summary && *method && json_get_text(cause, "file") &&
                 g_str_has_prefix(summary, phrase(w->pool, "%s (", method));
    const char *rest = leads ? strstr(summary + strlen(method), ") ") : NULL;
    Markup told = rest ? phrase(w->pool, "%s (%s) %s", document_say(w->doc, method), writer_place(w, cause),
                                document_say(w->doc, rest + 2))
                       : document_say(w->doc, summary);
    return phrase_join(w->pool, name_cause(w, cause, !rest), ". ", told);
}

static Markup proof_of(const Writer *w, const json_t *cause) {
    return document_say(w->doc, outline_proof(w->outline, cause));
}

static Markup fix_of(const Writer *w, const json_t *cause) {
    return labelled(w, "Fix", document_say(w->doc, json_get_text(cause, "fix")));
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static void write_patch(const Writer *w, const json_t *cause, const char *key) {
    const char *patch = json_get_text(cause, key);
    if (!patch)
        return;
    document_paragraph(w->doc, labelled(w, g_str_equal(key, "patch") ? "Patch" : "In the dependency",
                                        document_say(w->doc, outline_patch(cause, key))));
    bool folded = count_lines(patch) > PATCH_LINES_UNFOLDED || !g_str_equal(key, "patch");
    if (folded)
        w->doc->medium->fold(w->doc, "The diff");
    document_patch(w->doc, patch, PATCH_TO_HUNK_LINES * w->detail->hunk_lines);
    if (folded)
        w->doc->medium->fold(w->doc, NULL);
}

static void write_cause(const Writer *w, const Finding *finding, const json_t *cause) {
    Document *doc = w->doc;
    bool named = !cause_is_unexplained(cause);
    Markup what = named ? tell_cause(w, cause) : document_say(doc, json_get_text(cause, "summary"));
    document_paragraph(doc,
                       labelled(w, outline_standing(finding, cause), *what ? what : "the evidence points at no edit."));
    bool has_patch = json_get_text(cause, "patch") || json_get_text(cause, "dependency_patch");
    if (cause == finding->cause && !has_patch)
        document_hunk(doc, json_get_text(cause, "hunk"), json_get_integer(cause, "line"), w->detail->hunk_lines);
    if (named && w->outline->run)
        document_paragraph(doc, labelled(w, "Proof", proof_of(w, cause)));
    write_patch(w, cause, "dependency_patch");
    write_patch(w, cause, "patch");
    document_paragraph(doc, fix_of(w, cause));
}

static void write_causes(const Writer *w, const Finding *finding) {
    const json_t *causes = json_object_get(finding->benchmark, "causes");
    size_t count = MIN(json_array_size(causes), CAUSES_SHOWN);
    for (size_t i = 0; i < count; i++)
        if (!cause_is_refuted(json_array_get(causes, i)))
            write_cause(w, finding, json_array_get(causes, i));
    if (count > 0 && !finding->cause)
        document_paragraph(w->doc, labelled(w, "No cause named", "experiments ruled out every suspect."));
    for (size_t i = 0; i < count; i++) {
        const json_t *cause = json_array_get(causes, i);
        if (cause_is_refuted(cause))
            document_paragraph(w->doc,
                               labelled(w, outline_standing(finding, cause),
                                        phrase_join(w->pool, name_cause(w, cause, true), ". ", proof_of(w, cause))));
    }
}

static void write_concerns(const Writer *w, const json_t *concerns) {
    for (size_t i = 0; i < MIN(json_array_size(concerns), CAUSES_SHOWN); i++) {
        const json_t *concern = json_array_get(concerns, i);
        document_paragraph(w->doc, labelled(w, "Concern", tell_cause(w, concern)));
        document_paragraph(w->doc, fix_of(w, concern));
    }
}

// Whether the experiment already stands beside a cause.
static bool is_told(const Finding *finding, const char *experiment) {
    const json_t *causes = json_object_get(finding->benchmark, "causes");
    for (size_t i = 0; i < MIN(json_array_size(causes), CAUSES_SHOWN); i++)
        if (json_has_text(json_object_get(json_array_get(causes, i), "proof"), "experiment", experiment) ||
            json_has_text(json_object_get(json_array_get(causes, i), "jit_proof"), "experiment", experiment))
            return true;
    return false;
}

static void add_once(json_t *sentences, const char *sentence) {
    for (size_t i = 0; i < json_array_size(sentences); i++)
        if (g_strcmp0(json_string_value(json_array_get(sentences, i)), sentence) == 0)
            return;
    if (sentence && *sentence)
        json_array_append_new(sentences, json_text(sentence));
}

static void add_each_once(json_t *sentences, const json_t *more) {
    for (size_t i = 0; i < json_array_size(more); i++)
        add_once(sentences, json_string_value(json_array_get(more, i)));
}

static json_t *evidence_of(const Writer *w, const Finding *finding) {
    const json_t *benchmark = finding->benchmark, *each;
    json_t *sentences = json_array();
    add_once(sentences, outline_triage(w->outline, benchmark));
    add_once(sentences, outline_profiled(w->outline, benchmark));
    add_once(sentences, finding->cause ? outline_costs(w->outline, benchmark) : NULL);
    add_each_once(sentences, json_object_get(finding->cause, "evidence"));
    size_t i;
    json_array_foreach(json_object_get(benchmark, "concerns"), i, each)
        add_each_once(sentences, json_object_get(each, "evidence"));
    json_array_foreach(json_object_get(benchmark, "experiments"), i, each)
        if (!is_told(finding, json_get_text(each, "experiment")))
            add_once(sentences, phrase_sentence(w->pool, outline_experiment(w->outline, each)));
    double rest = json_get_figure(benchmark, "unexplained");
    if (rest > 0 && finding->cause)
        add_once(sentences, phrase(w->pool, "The profiles alone leave %s unexplained.",
                                   phrase_amount(w->pool, rest, json_get_text(benchmark, "cost_unit"))));
    add_once(sentences, outline_samples(w->outline, benchmark));
    add_each_once(sentences, json_object_get(benchmark, "notes"));
    return sentences;
}

static void write_evidence(const Writer *w, const Finding *finding) {
    g_autoptr(json_t) sentences = evidence_of(w, finding);
    writer_items(w, sentences);
    table_of_methods(w, finding);
    scenario_write_waiting(w, finding->benchmark);
    if (!w->detail->brief)
        table_of_buckets(w, finding->benchmark);
}

bool section_is_due(const Outline *outline, const Finding *finding) {
    const json_t *benchmark = finding->benchmark;
    if (json_array_size(json_object_get(benchmark, "causes")) ||
        json_array_size(json_object_get(benchmark, "concerns")))
        return true;
    if (json_object_get(benchmark, "scenario"))
        return true;
    // Whoever compares two profiles by hand wants to see them, whatever the verdict.
    if (json_array_size(json_object_get(benchmark, "methods")))
        return finding->kind != FINDING_CLEAR || !outline->run;
    return finding->kind == FINDING_REGRESSION && outline->run;
}

void section_write(const Writer *w, const Finding *finding, bool with_evidence) {
    Document *doc = w->doc;
    if (w->outline->profiles_only) {
        write_causes(w, finding);
        write_concerns(w, json_object_get(finding->benchmark, "concerns"));
        write_evidence(w, finding);
        return;
    }
    const char *outcome = finding_verdict(finding->kind);
    if (finding->kind == FINDING_REGRESSION)
        outcome = phrase_join(w->pool, phrase_percent(w->pool, json_get_figure(finding->benchmark, "slowdown")), " ",
                              "slower");
    doc->medium->heading(doc, 2,
                         document_say(doc, phrase(w->pool, "%s: %s", phrase_name(w->pool, finding->label), outcome)));
    if (finding->kind != FINDING_REGRESSION || !finding->cause)
        document_paragraph(doc, document_say(doc, json_get_text(finding->benchmark, "reason")));
    write_causes(w, finding);
    write_concerns(w, json_object_get(finding->benchmark, "concerns"));
    scenario_write_figures(w, finding->benchmark);
    if (!with_evidence)
        return;
    doc->medium->fold(doc, "Evidence");
    write_evidence(w, finding);
    doc->medium->fold(doc, NULL);
}

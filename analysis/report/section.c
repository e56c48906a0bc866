#include "analysis/report/section.h"

#include <math.h>
#include <string.h>

enum { HOT_METHODS_OPENED = 2, CHILDREN_SHOWN = 4, CAUSES_SHOWN = 5, PATCH_TO_HUNK_LINES = 3 };

static void add_cell(const Writer *w, GPtrArray *cells, const char *text) {
    g_ptr_array_add(cells, (char *)document_say(w->doc, text));
}

// "**Label:** text", or nothing without text.
static Markup labelled(const Writer *w, const char *label, Markup text) {
    if (!*text)
        return "";
    return phrase(w->pool, "%s %s", document_stress(w->doc, TONE_STRONG, phrase(w->pool, "%s:", label)), text);
}

void section_write_rest(const Writer *w, size_t total, size_t limit) {
    if (total > limit)
        document_paragraph(w->doc, document_stress(w->doc, TONE_FAINT,
                                                   phrase(w->pool, "And %zu more in the JSON report.", total - limit)));
}

void section_write_items(const Writer *w, const json_t *sentences) {
    for (size_t i = 0; i < MIN(json_array_size(sentences), w->detail->items); i++)
        document_item(w->doc, document_say(w->doc, json_string_value(json_array_get(sentences, i))));
    section_write_rest(w, json_array_size(sentences), w->detail->items);
}

static Markup place_of(const Writer *w, const json_t *located) {
    return document_link(w->doc, document_say(w->doc, outline_place(w->outline, located)),
                         outline_line_url(w->outline, located));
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
    Markup text = phrase_join(w->pool, document_say(w->doc, what), " at ", with_place ? place_of(w, cause) : "");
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
    Markup told = rest ? phrase(w->pool, "%s (%s) %s", document_say(w->doc, method), place_of(w, cause),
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

static void write_patch(const Writer *w, const json_t *cause, const char *key) {
    if (!json_get_text(cause, key))
        return;
    document_paragraph(w->doc, labelled(w, g_str_equal(key, "patch") ? "Patch" : "In the dependency",
                                        document_say(w->doc, outline_patch(cause, key))));
    document_patch(w->doc, json_get_text(cause, key), PATCH_TO_HUNK_LINES * w->detail->hunk_lines);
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

static const char *growth_of(const Writer *w, const json_t *sides, const char *unit) {
    double growth = sides_growth(sides);
    const char *amount = phrase_amount(w->pool, growth, unit);
    return growth > 0 ? phrase(w->pool, "+%s", amount) : amount;
}

// With no score, one method's growth makes the others' costs fall, so a fall counts for less.
static double movement(const json_t *method, const Outline *outline) {
    double growth = sides_growth(json_object_get(method, "self"));
    return fmax(fabs(growth) / (growth < 0 && outline->profiles_only ? 2 : 1), 0);
}

// Watched methods first, then by how far their own cost moved.
static int by_interest(const void *first, const void *second, void *outline) {
    const json_t *a = *(const json_t *const *)first, *b = *(const json_t *const *)second;
    int watched = json_get_flag(b, "watched") - json_get_flag(a, "watched");
    double gap = movement(b, outline) - movement(a, outline);
    return watched ? watched : (gap > 0) - (gap < 0);
}

static const char *remarks_on(const Writer *w, const json_t *method) {
    const char *text = json_has_text(method, "change", "same") ? NULL : json_get_text(method, "change");
    text = phrase_join(w->pool, text, ", ", json_get_flag(method, "changed_file") ? "in a changed file" : NULL);
    if (json_get_text(method, "file"))
        text = phrase_join(w->pool, text, ", ",
                           phrase_name(w->pool, phrase_place(w->pool, json_get_text(method, "file"),
                                                             json_get_integer(method, "line"))));
    return phrase_join(w->pool, text, ", ", json_get_flag(method, "watched") ? "watched" : NULL);
}

static void write_children(const Writer *w, const json_t *method, const char *unit) {
    const json_t *children = json_object_get(method, "children");
    const char *list = "";
    for (size_t i = 0; i < MIN(json_array_size(children), CHILDREN_SHOWN); i++) {
        const json_t *child = json_array_get(children, i);
        list = phrase_join(w->pool, list, "; ",
                           phrase(w->pool, "%s %s", phrase_method(w->pool, json_get_text(child, "name")),
                                  phrase_sides(w->pool, json_object_get(child, "inclusive"), unit)));
    }
    if (*list)
        document_item(w->doc,
                      document_say(w->doc, phrase(w->pool, "%s calls %s.",
                                                  phrase_method(w->pool, json_get_text(method, "name")), list)));
}

static void write_methods(const Writer *w, const Finding *finding) {
    static const Column COLUMNS[] = {{"Method", false}, {"Self, base", true},   {"Self, head", true},
                                     {"Change", true},  {"With callees", true}, {"Note", false}};
    const char *unit = json_get_text(finding->benchmark, "cost_unit");
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    size_t i;
    json_t *method;
    json_array_foreach(json_object_get(finding->benchmark, "methods"), i, method)
        g_ptr_array_add(methods, method);
    g_ptr_array_sort_with_data(methods, by_interest, (void *)w->outline);

    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (i = 0; i < methods->len; i++) {
        method = methods->pdata[i];
        if (i >= w->detail->methods && !json_get_flag(method, "watched"))
            break;
        const json_t *self = json_object_get(method, "self");
        add_cell(w, cells, phrase_clip(w->pool, phrase_method(w->pool, json_get_text(method, "name")), 64));
        add_cell(w, cells, phrase_amount(w->pool, json_get_figure(self, "base"), unit));
        add_cell(w, cells, phrase_amount(w->pool, json_get_figure(self, "head"), unit));
        add_cell(w, cells, growth_of(w, self, unit));
        add_cell(w, cells, growth_of(w, json_object_get(method, "inclusive"), unit));
        add_cell(w, cells, remarks_on(w, method));
    }
    document_table(w->doc, COLUMNS, G_N_ELEMENTS(COLUMNS), cells);
    for (i = 0; i < methods->len && !w->detail->brief; i++) {
        method = methods->pdata[i];
        bool blamed = json_has_text(finding->cause, "method", json_get_text(method, "name"));
        if (i < HOT_METHODS_OPENED || blamed || json_get_flag(method, "watched"))
            write_children(w, method, unit);
    }
}

static void write_buckets(const Writer *w, const json_t *benchmark) {
    static const Column COLUMNS[] = {{"Samples in", false}, {"Base", true}, {"Head", true}, {"Change", true}};
    const char *unit = json_get_text(benchmark, "cost_unit");
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    size_t i;
    const json_t *bucket;
    json_array_foreach(json_object_get(benchmark, "buckets"), i, bucket) {
        double base = json_get_figure(bucket, "base"), head = json_get_figure(bucket, "head");
        if (!(base > 0 || head > 0))
            continue;
        add_cell(w, cells, phrase_key(w->pool, json_get_text(bucket, "name")));
        add_cell(w, cells, phrase_amount(w->pool, base, unit));
        add_cell(w, cells, phrase_amount(w->pool, head, unit));
        add_cell(w, cells, growth_of(w, bucket, unit));
    }
    document_table(w->doc, COLUMNS, G_N_ELEMENTS(COLUMNS), cells);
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

static void write_experiments(const Writer *w, const Finding *finding) {
    const json_t *experiments = json_object_get(finding->benchmark, "experiments");

    for (size_t i = 0; i < MIN(json_array_size(experiments), w->detail->items); i++) {
        const json_t *experiment = json_array_get(experiments, i);
        if (!is_told(finding, json_get_text(experiment, "experiment")))
            document_item(w->doc,
                          document_say(w->doc, phrase_sentence(w->pool, outline_experiment(w->outline, experiment))));
    }
}

static void write_evidence(const Writer *w, const Finding *finding) {
    Document *doc = w->doc;
    const json_t *benchmark = finding->benchmark, *concern;
    document_item(doc, document_say(doc, outline_triage(w->outline, benchmark)));
    document_item(doc, document_say(doc, outline_profiled(w->outline, benchmark)));
    section_write_items(w, json_object_get(finding->cause, "evidence"));
    size_t i;
    json_array_foreach(json_object_get(benchmark, "concerns"), i, concern)
        section_write_items(w, json_object_get(concern, "evidence"));
    write_experiments(w, finding);
    const char *rest =
        phrase_amount(w->pool, json_get_figure(benchmark, "unexplained"), json_get_text(benchmark, "cost_unit"));
    if (*rest && finding->cause)
        document_item(doc, document_say(doc, phrase(w->pool, "Left unexplained: %s.", rest)));
    document_item(doc, document_say(doc, outline_samples(w->outline, benchmark)));
    section_write_items(w, json_object_get(benchmark, "notes"));
    write_methods(w, finding);
    if (!w->detail->brief)
        write_buckets(w, benchmark);
}

bool section_is_due(const Outline *outline, const Finding *finding) {
    const json_t *benchmark = finding->benchmark;
    if (json_array_size(json_object_get(benchmark, "causes")) ||
        json_array_size(json_object_get(benchmark, "concerns")))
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
    if (!with_evidence)
        return;
    doc->medium->fold(doc, "Evidence");
    write_evidence(w, finding);
    doc->medium->fold(doc, NULL);
}

static const char *calls_of(const Writer *w, const json_t *change, const char *key, const char *sign) {
    const json_t *calls = json_object_get(change, key);
    const char *list = "";
    for (size_t i = 0; i < MIN(json_array_size(calls), 2); i++)
        list = phrase_join(
            w->pool, list, " ",
            phrase(w->pool, "%s%s", sign, phrase_method(w->pool, json_string_value(json_array_get(calls, i)))));
    return json_array_size(calls) > 2 ? phrase(w->pool, "%s (%s%zu more)", list, sign, json_array_size(calls) - 2)
                                      : list;
}

void section_write_bytecode(const Writer *w) {
    static const Column COLUMNS[] = {
        {"Method", false}, {"Change", false}, {"Bytes", true}, {"Source", false}, {"Calls", false}};
    const json_t *changes = json_object_get(w->outline->report, "bytecode");
    size_t limit = w->outline->count ? w->detail->items : G_MAXSIZE; // between two jars, this is the whole answer
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (size_t i = 0; i < MIN(json_array_size(changes), limit); i++) {
        const json_t *change = json_array_get(changes, i);
        add_cell(w, cells, phrase_method(w->pool, json_get_text(change, "name")));
        add_cell(w, cells, json_get_text(change, "change"));
        add_cell(w, cells, phrase_sides(w->pool, json_object_get(change, "size"), NULL));
        g_ptr_array_add(cells, (char *)place_of(w, change));
        add_cell(w, cells,
                 phrase_join(w->pool, calls_of(w, change, "calls_added", "+"), " ",
                             calls_of(w, change, "calls_removed", "-")));
    }
    document_table(w->doc, COLUMNS, G_N_ELEMENTS(COLUMNS), cells);
    section_write_rest(w, json_array_size(changes), limit);
}

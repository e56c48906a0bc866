#include "analysis/report/summary.h"

#include "analysis/report/section.h"
#include "analysis/report/tables.h"

static const Tone TONES[FINDING_KINDS] = {TONE_BAD, TONE_DOUBTFUL, TONE_FAINT, TONE_GOOD};

static Markup verdict_of(const Writer *w, FindingKind kind) {
    return document_stress(w->doc, TONES[kind], finding_verdict(kind));
}

static void write_table(const Writer *w) {
    const json_t *first = w->outline->findings->benchmark;
    bool scenarios = finding_is_scenario(first);
    const Column COLUMNS[] = {{scenarios ? "Scenario" : "Benchmark", false},
                              {"Verdict", false},
                              {"Flagged", true},
                              {"Base", true},
                              {"Head", true},
                              {scenarios ? "Slowdown" : "Time per operation", false},
                              {"Why", false}};
    // Causes and scores side by side would make the table too wide; with causes, the scores follow further down.
    bool with_scores = true;
    for (size_t i = 0; i < w->outline->count; i++)
        with_scores &= w->outline->findings[i].skipped || !*outline_why(w->outline, &w->outline->findings[i]);

    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (size_t i = 0; i < w->outline->count; i++) {
        const Finding *finding = &w->outline->findings[i];
        if (finding->skipped)
            continue;
        const json_t *score = with_scores ? json_object_get(finding->benchmark, "score") : NULL;
        const char *unit = json_get_text(finding->benchmark, "unit");
        Markup row[G_N_ELEMENTS(COLUMNS)] = {
            document_say(w->doc, phrase_name(w->pool, finding->label)),
            verdict_of(w, finding->kind),
            phrase_change(w->pool, json_get_figure(finding->benchmark, "flagged_slowdown")),
            document_say(w->doc, phrase_amount(w->pool, json_get_figure(score, "base"), unit)),
            document_say(w->doc, phrase_amount(w->pool, json_get_figure(score, "head"), unit)),
            phrase_estimate(w->pool, finding->benchmark, "slowdown", phrase_change),
            document_say(w->doc, outline_why(w->outline, finding)),
        };
        for (size_t column = 0; column < G_N_ELEMENTS(row); column++)
            g_ptr_array_add(cells, (char *)row[column]);
    }
    document_table(w->doc, COLUMNS, G_N_ELEMENTS(COLUMNS), cells);
}

static void write_names(const Writer *w) {
    size_t first = 0;
    for (FindingKind kind = 0; kind < FINDING_KINDS; first += w->outline->of_kind[kind++]) {
        size_t count = w->outline->of_kind[kind], end = MIN(first + count, MAX(w->detail->verdicts, first));
        if (count == 0)
            continue;
        g_autoptr(GString) line = g_string_new(phrase(w->pool, "%s (%zu):", verdict_of(w, kind), count));
        for (size_t i = first; i < end; i++)
            g_string_append_printf(line, " %s",
                                   document_say(w->doc, phrase_name(w->pool, w->outline->findings[i].label)));
        if (end < first + count)
            g_string_append_printf(line, " %zu not named here", first + count - end);
        document_paragraph(w->doc, line->str);
    }
}

static void write_alerts(const Writer *w) {
    const json_t *warnings = json_object_get(w->outline->report, "warnings");
    document_alert(w->doc, document_say(w->doc, outline_stopped(w->outline)));
    if (*outline_quoted_log(w->outline) && w->detail->items > 0)
        document_patch(w->doc, outline_quoted_log(w->outline), w->detail->hunk_lines);
    document_alert(w->doc, document_say(w->doc, outline_missing_shards(w->outline)));
    for (size_t i = 0; i < MIN(json_array_size(warnings), w->detail->items); i++)
        document_alert(w->doc, document_say(w->doc, json_string_value(json_array_get(warnings, i))));
    writer_rest(w, json_array_size(warnings), w->detail->items);
}

static void write_earlier(const Writer *w) {
    const json_t *earlier = json_object_get(w->outline->report, "earlier");
    for (size_t i = 0; i < MIN(json_array_size(earlier), w->detail->items); i++)
        document_item(w->doc, document_say(w->doc, outline_earlier(w->outline, json_array_get(earlier, i))));
    writer_rest(w, json_array_size(earlier), w->detail->items);
}

static void write_sections(const Writer *w) {
    size_t written = 0;
    for (size_t i = 0; i < w->outline->count && written < w->detail->explained; i++)
        if (section_is_due(w->outline, &w->outline->findings[i]))
            section_write(w, &w->outline->findings[i], written++ < w->detail->evidenced);
}

// What is known of the findings that got no section.
static void write_others(const Writer *w) {
    g_autoptr(json_t) lines = json_array();
    for (size_t i = 0; i < w->outline->count; i++) {
        const Finding *finding = &w->outline->findings[i];
        if (section_is_due(w->outline, finding))
            continue;
        bool settled = finding->kind == FINDING_CLEAR || finding->kind == FINDING_REGRESSION;
        if (w->detail->brief && settled)
            continue;
        const char *text = json_get_text(finding->benchmark, "reason");
        if (!w->detail->brief)
            text = phrase_join(w->pool, text, " ", outline_triage(w->outline, finding->benchmark));
        size_t n;
        const json_t *note;
        json_array_foreach(json_object_get(finding->benchmark, "notes"), n, note)
            text = phrase_join(w->pool, text, " ", json_string_value(note));
        if (text && *text)
            json_array_append_new(lines, json_textf("%s: %s", phrase_name(w->pool, finding->label), text));
    }
    if (json_array_size(lines) == 0)
        return;
    w->doc->medium->fold(w->doc, "Behind the other verdicts");
    writer_items(w, lines);
    w->doc->medium->fold(w->doc, NULL);
}

static void write_bytecode(const Writer *w) {
    size_t changed = json_array_size(json_object_get(w->outline->report, "bytecode"));
    if (w->outline->count == 0 && !w->outline->run && !w->detail->abridged) {
        table_of_changes(w);
    } else if (changed > 0 && !(w->detail->brief && w->outline->run)) {
        w->doc->medium->fold(w->doc, phrase(w->pool, "Bytecode: %s", outline_changes(w->outline)));
        table_of_changes(w);
        if (w->outline->changes->len < changed)
            document_paragraph(w->doc, "The JSON report lists them all.");
        w->doc->medium->fold(w->doc, NULL);
    }
}

static Markup commit_of(const Writer *w, const char *side) {
    const char *commit = json_get_text(json_object_get(w->outline->report, side), "commit");
    Markup id = document_say(w->doc, phrase_commit(w->pool, commit));
    return *id ? phrase(w->pool, "%s %s", side, document_link(w->doc, id, outline_commit_url(w->outline, commit))) : "";
}

// "Measured head 2222 against base 1111 · 4 benchmarks · 3 min 20 s"
static void write_scope(const Writer *w) {
    const Outline *outline = w->outline;
    const json_t *shard = json_object_get(outline->run, "shard");
    Markup head = phrase_join(w->pool, commit_of(w, "head"), " ",
                              json_get_flag(outline->run, "dirty") ? "with uncommitted edits" : NULL);
    Markup text = phrase_join(w->pool, head, " against ", commit_of(w, "base"));
    size_t judged = outline->count - outline->of_kind[FINDING_NOT_MEASURED];
    text = *text ? phrase(w->pool, "%s %s", judged > 0 ? "Measured" : "For", text) : "";
    if (judged > 1)
        text = phrase_join(w->pool, text, " · ", phrase(w->pool, "%zu %ss", judged, outline_noun(outline)));
    if (json_is_object(shard))
        text = phrase_join(w->pool, text, " · ",
                           phrase(w->pool, "shard %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT,
                                  json_get_integer(shard, "index"), json_get_integer(shard, "count")));
    text = phrase_join(w->pool, text, " · ", document_say(w->doc, outline_spent(outline)));
    bool reviewed = outline->run && outline->count > 0 && !finding_is_scenario(outline->findings->benchmark) &&
                    !*outline_stopped(outline);
    if (reviewed && json_array_size(json_object_get(outline->report, "review")) == 0)
        text = phrase_join(w->pool, text, " · ", "the configuration and the benchmarks are in step");
    document_paragraph(w->doc, text);
}

static void write_provenance(const Writer *w) {
    const json_t *fact;
    g_autoptr(json_t) facts = outline_provenance(w->outline);
    if (w->detail->brief || json_array_size(facts) == 0)
        return;
    w->doc->medium->fold(w->doc, "How it was measured");
    size_t i;
    json_array_foreach(facts, i, fact)
        document_item(w->doc, document_say(w->doc, phrase(w->pool, "%s: %s", json_get_text(fact, "label"),
                                                          json_get_text(fact, "text"))));
    w->doc->medium->fold(w->doc, NULL);
}

static void write_folded_list(const Writer *w, const char *title, const char *key) {
    const json_t *sentences = json_object_get(w->outline->report, key);
    if (json_array_size(sentences) == 0)
        return;
    w->doc->medium->fold(w->doc, title);
    writer_items(w, sentences);
    w->doc->medium->fold(w->doc, NULL);
}

// With nothing measured, they are all that there is to read.
static void write_notes(const Writer *w) {
    if (w->outline->count > w->outline->of_kind[FINDING_NOT_MEASURED]) {
        write_folded_list(w, "Notes", "notes");
        return;
    }
    document_gap(w->doc);
    writer_items(w, json_object_get(w->outline->report, "notes"));
    document_gap(w->doc);
}

void summary_write(Document *doc, const Outline *outline, const Detail *detail) {
    const Writer *w = &(Writer){doc, outline->pool, outline, detail};
    doc->medium->heading(doc, 1, document_say(doc, outline_headline(outline)));
    write_alerts(w);
    if (!outline->profiles_only)
        (detail->table ? write_table : write_names)(w);
    document_paragraph(doc, document_say(doc, outline_skipped(outline)));
    write_earlier(w);
    write_sections(w);
    write_others(w);
    write_bytecode(w);
    write_provenance(w);
    write_notes(w);
    write_folded_list(w, "Review of the configuration", "review");
    write_scope(w);
    if (detail->abridged)
        document_paragraph(doc,
                           "Detail was left out to fit a comment; the run's `report.md` and `report.html` have more.");
}

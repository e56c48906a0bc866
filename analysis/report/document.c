#include "analysis/report/document.h"

#include "analysis/text/plain.h"

#include <string.h>

enum { SENTENCE_LIMIT = 1200, HUNK_WIDTH = 200 };

Markup document_say(Document *doc, const char *text) {
    if (!text)
        return "";
    g_autofree char *line = g_strdelimit(plain_text(phrase_clip(doc->pool, text, SENTENCE_LIMIT)), "\n\t", ' ');
    g_auto(GStrv) pieces = g_strsplit(g_strstrip(line), "`", -1);
    GString *markup = g_string_new(NULL);
    for (size_t i = 0; pieces[i]; i++)
        if (*pieces[i])
            (i % 2 ? doc->medium->name : doc->medium->prose)(doc, markup, pieces[i]);
    return phrase_take(doc->pool, g_string_free(markup, FALSE));
}

Markup document_stress(Document *doc, Tone tone, Markup markup) {
    return *markup ? doc->medium->stress(doc, tone, markup) : markup;
}

Markup document_link(Document *doc, Markup markup, const char *url) {
    return *markup && url ? doc->medium->link(doc, markup, url) : markup;
}

void document_paragraph(Document *doc, Markup markup) {
    if (*markup)
        doc->medium->paragraph(doc, markup);
}

void document_alert(Document *doc, Markup markup) {
    if (*markup)
        doc->medium->alert(doc, markup);
}

void document_item(Document *doc, Markup markup) {
    if (*markup)
        doc->medium->item(doc, markup);
}

void document_gap(Document *doc) {
    const GString *text = doc->text;
    if (text->len >= 2 && text->str[text->len - 2] != '\n')
        g_string_append_c(doc->text, '\n');
}

void document_table(Document *doc, const Column *columns, size_t width, const GPtrArray *cells) {
    g_autofree bool *used = g_new0(bool, width);
    for (guint i = 0; i < cells->len; i++)
        used[i % width] |= *(Markup)cells->pdata[i] != '\0';

    g_autofree Column *kept_columns = g_new(Column, width);
    g_autofree Markup *kept_cells = g_new(Markup, cells->len);
    Table table = {.columns = kept_columns, .height = cells->len / width, .cells = kept_cells};
    for (size_t i = 0; i < width; i++)
        if (used[i])
            kept_columns[table.width++] = columns[i];
    for (guint i = 0, kept = 0; i < cells->len; i++)
        if (used[i % width])
            kept_cells[kept++] = cells->pdata[i];
    if (table.width == 0)
        return;
    document_gap(doc);
    doc->medium->table(doc, &table);
    document_gap(doc);
}

// Which of the hunk's lines is `wanted` in the new file; its first line of code if none is.
static size_t find_line(char **lines, gint64 wanted) {
    const char *start = g_str_has_prefix(lines[0], "@@") ? strchr(lines[0], '+') : NULL;
    guint64 number = start ? g_ascii_strtoull(start + 1, NULL, 10) : 0;
    for (size_t i = 1; start && lines[i]; i++)
        if (lines[i][0] != '-' && number++ == (guint64)wanted)
            return i;
    return 1;
}

void document_hunk(Document *doc, const char *hunk, gint64 line, size_t limit) {
    g_autofree char *text = g_strchomp(plain_text(hunk ? hunk : ""));
    if (!*text)
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    size_t count = g_strv_length(lines), centre = find_line(lines, line);
    size_t end = MIN(count, MAX(centre + limit / 2, limit + 1)), first = end > limit + 1 ? end - limit : 1;

    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_ptr_array_add(shown, (char *)phrase_clip(doc->pool, lines[0], HUNK_WIDTH));
    if (first > 1)
        g_ptr_array_add(shown, (char *)phrase(doc->pool, "  … %s", phrase_count(doc->pool, first - 1, "line")));
    for (size_t i = first; i < end; i++)
        g_ptr_array_add(shown, (char *)phrase_clip(doc->pool, lines[i], HUNK_WIDTH));
    if (end < count)
        g_ptr_array_add(shown, (char *)phrase(doc->pool, "  … %s", phrase_count(doc->pool, count - end, "more line")));
    g_ptr_array_add(shown, NULL);
    document_gap(doc);
    doc->medium->hunk(doc, (char **)shown->pdata);
    document_gap(doc);
}

void document_patch(Document *doc, const char *patch, size_t limit) {
    g_autofree char *text = g_strchomp(plain_text(patch));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    size_t left = 0;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "diff --git ") || g_str_has_prefix(*line, "index "))
            continue;
        if (shown->len < limit)
            g_ptr_array_add(shown, (char *)phrase_clip(doc->pool, *line, HUNK_WIDTH));
        else
            left++;
    }
    if (left > 0)
        g_ptr_array_add(shown, (char *)phrase(doc->pool, "  … %s", phrase_count(doc->pool, left, "more line")));
    g_ptr_array_add(shown, NULL);
    document_gap(doc);
    doc->medium->hunk(doc, (char **)shown->pdata);
    document_gap(doc);
}

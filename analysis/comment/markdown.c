#include "analysis/comment/markdown.h"

#include "analysis/comment/html.h"
#include "analysis/comment/text_tables.h"
#include "analysis/error.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <md4c.h>
#include <string.h>

// A figure that was corrected stays in the comment.
#define STRUCK_OUT "~~[^~|\n]++~~|<(del|s|strike)>[^<|\n]*+</\\1>"

typedef struct {
    Builder *builder;
    GString *html; // md4c gives it in pieces, which may split a tag
} Walk;

static void flush_html(Walk *walk) {
    html_feed(walk->builder, walk->html->str);
    g_string_truncate(walk->html, 0);
}

static Element element_of(MD_BLOCKTYPE type) {
    switch (type) {
    case MD_BLOCK_H:
        return ELEMENT_HEADING;
    case MD_BLOCK_TABLE:
        return ELEMENT_TABLE;
    case MD_BLOCK_TR:
        return ELEMENT_ROW;
    case MD_BLOCK_TH:
        return ELEMENT_HEADER_CELL;
    case MD_BLOCK_TD:
        return ELEMENT_CELL;
    default:
        return ELEMENT_PARAGRAPH;
    }
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data) {
    Walk *walk = data;
    flush_html(walk);
    builder_open(walk->builder, element_of(type));
    if (type == MD_BLOCK_H)
        builder_level(walk->builder, (int)((const MD_BLOCK_H_DETAIL *)detail)->level);
    return -(int)builder_full(walk->builder);
}

static int leave_block(MD_BLOCKTYPE type, G_GNUC_UNUSED void *detail, void *data) {
    Walk *walk = data;
    flush_html(walk);
    builder_close(walk->builder, element_of(type));
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *data) {
    Walk *walk = data;
    const MD_SPAN_A_DETAIL *link = detail;
    flush_html(walk);
    if (type == MD_SPAN_A && link->href.size > 0)
        builder_link(walk->builder, link->href.text, link->href.size);
    return 0;
}

static int leave_span(G_GNUC_UNUSED MD_SPANTYPE type, G_GNUC_UNUSED void *detail, G_GNUC_UNUSED void *data) {
    return 0;
}

static int on_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data) {
    Walk *walk = data;
    if (type == MD_TEXT_HTML || type == MD_TEXT_ENTITY) {
        g_string_append_len(walk->html, text, size);
        return 0;
    }
    flush_html(walk);
    if (type == MD_TEXT_SOFTBR || type == MD_TEXT_BR) // as GitHub shows it in a comment
        builder_close(walk->builder, ELEMENT_PARAGRAPH);
    else
        builder_text(walk->builder, text, size);
    return 0;
}

static const char *past_quoting(const char *line) {
    return line + strspn(line, " \t>");
}

static bool is_rule(const char *line) {
    return !line[strspn(line, "|-:+= \t")] && strchr(line, '-') && (strchr(line, '|') || *line == '+');
}

// The lines that say something, as they would be outside a quotation; those after a blank line are flagged.
typedef struct {
    const char *text;
    bool after_blank;
} SourceLine;

static GArray *split_lines(char *text) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(SourceLine));
    bool blank = false;
    for (LineReader in = line_reader(text); line_next(&in);) {
        SourceLine line = {past_quoting(g_strchomp(in.line)), blank};
        blank = !*line.text;
        if (!blank)
            g_array_append_val(lines, line);
    }
    SourceLine end = {"", true};
    g_array_append_val(lines, end);
    g_array_append_val(lines, end);
    return lines;
}

static void append_header(GString *out, const char *header) {
    size_t columns = 1;
    for (const char *at = header + 1; *at && at[1]; at++)
        columns += *at == '|' && at[-1] != '\\';
    g_string_append_printf(out, "\n%s\n|", header);
    for (size_t i = 0; i < MIN(columns, PAGE_MAX_COLUMNS + 1); i++)
        g_string_append(out, "---|");
    g_string_append_c(out, '\n');
}

static bool begins_table(const SourceLine *line, bool in_table) {
    if (!strchr(line->text, '|') || is_rule(line->text))
        return false;
    if (in_table && !line->after_blank)
        return is_rule(line[1].text) && *line[1].text != '+' && !strpbrk(line->text, "0123456789");
    return is_rule(line[1].text) || (!in_table && *line->text == '|' && *line[1].text == '|');
}

// People see a table where Markdown sees none: indented, fenced, boxed, straight after a paragraph or a tag, with
// blank lines between its rows, or with no rule under its headings. This writes each as md4c wants it.
static char *mend_tables(const char *text) {
    g_autofree char *copy = pattern_replace(PATTERN(STRUCK_OUT), text, "");
    g_autoptr(GArray) lines = split_lines(copy);
    GString *out = g_string_new(NULL);
    bool in_table = false;
    for (guint i = 0; i + 2 < lines->len; i++) {
        const SourceLine *line = &g_array_index(lines, SourceLine, i);
        if (is_rule(line->text))
            continue;
        if (begins_table(line, in_table)) {
            append_header(out, line->text);
            in_table = true;
        } else if (in_table && (line->after_blank ? *line->text == '|' : strchr(line->text, '|') != NULL)) {
            g_string_append_printf(out, "%s%s\n", *line->text == '|' ? "" : "|", line->text);
        } else {
            g_string_append_printf(out, "%s%s\n", in_table || line->after_blank ? "\n" : "", line->text);
            in_table = false;
        }
    }
    return g_string_free(out, FALSE);
}

Page *markdown_read(const char *text, GError **err) {
    static const MD_PARSER parser = {
        .flags = MD_FLAG_TABLES | MD_FLAG_NOINDENTEDCODEBLOCKS,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = on_text,
    };
    g_autoptr(GString) html = g_string_new(NULL);
    g_autoptr(GArray) parts = text_tables_split(text);
    Walk walk = {builder_new(), html};
    for (guint i = 0; i < parts->len; i++) {
        const TextPart *part = &g_array_index(parts, TextPart, i);
        g_autofree char *mended = part->pasted ? NULL : mend_tables(part->text->str);
        if (mended)
            md_parse(mended, strlen(mended), &parser, &walk);
        else
            builder_pasted(walk.builder, part->text->str);
    }
    Page *page = builder_finish(walk.builder);
    if (!page)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT,
                    "the comment's tables pass the limit of %d columns or %d cells", PAGE_MAX_COLUMNS, PAGE_MAX_CELLS);
    return page;
}

#include "analysis/report/render.h"
#include "analysis/report/summary.h"

#include <string.h>

#define ZERO_WIDTH_SPACE "\u200b"

// Whether GitHub could start a mention, a reference, an emoji or a link at this character. It finds those in the
// rendered text, so a backslash would not stop it; an invisible space after the character does.
static bool starts_reference(const char *text, const char *at) {
    switch (*at) {
    case '@':
    case '#':
        return at[1] != ' ';
    case ':':
        return at[1] != ' ' && !(at > text && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1])); // a time of day
    case '.':
        return at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0;
    case '-':
        return at - text >= 2 && g_ascii_strncasecmp(at - 2, "gh", 2) == 0;
    default:
        return false;
    }
}

static void write_prose(G_GNUC_UNUSED Document *doc, GString *to, const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '<') {
            g_string_append(to, "&lt;");
            continue;
        }
        if (strchr("\\*_[]>&|~#$", *at))
            g_string_append_c(to, '\\');
        g_string_append_c(to, *at);
        if (starts_reference(text, at))
            g_string_append(to, "&#8203;");
    }
}

// Bots find their comments by searching the source for an HTML comment, even one inside code.
static void append_code(GString *to, const char *text) {
    g_autoptr(GString) code = g_string_new(text);
    g_string_replace(code, "<!--", "<" ZERO_WIDTH_SPACE "!--", 0);
    g_string_append(to, code->str);
}

static void write_name(G_GNUC_UNUSED Document *doc, GString *to, const char *text) {
    g_autoptr(GString) name = g_string_new(text);
    g_string_replace(name, "|", "∣", 0); // a table's cell ends at a bar even in code, and parsers differ on escaping it
    g_string_append_c(to, '`');
    append_code(to, name->str);
    g_string_append_c(to, '`');
}

static Markup stress(Document *doc, Tone tone, Markup markup) {
    static const char *const AROUND[][2] = {
        [TONE_STRONG] = {"**", "**"},    [TONE_FAINT] = {"_", "_"},   [TONE_BAD] = {"🔴 **", "**"},
        [TONE_DOUBTFUL] = {"🟡 ", ""}, [TONE_GOOD] = {"🟢 ", ""},
    };
    return phrase(doc->pool, "%s%s%s", AROUND[tone][0], markup, AROUND[tone][1]);
}

static Markup link_to(Document *doc, Markup markup, const char *url) {
    return phrase(doc->pool, "[%s](%s)", markup, url);
}

// Writes a line whose text cannot open a list, a rule or indented code.
static void write_line(Document *doc, const char *prefix, Markup markup) {
    markup += strspn(markup, " ");
    const char *after_digits = markup + strspn(markup, "0123456789");
    bool opens_block =
        after_digits > markup ? *after_digits == '.' || *after_digits == ')' : *markup && strchr("-+=", *markup);
    g_string_append_printf(doc->text, "%s%.*s%s%s\n", prefix, (int)(after_digits - markup), markup,
                           opens_block ? "\\" : "", after_digits);
}

static void write_block(Document *doc, const char *prefix, Markup markup) {
    document_gap(doc);
    write_line(doc, prefix, markup);
    document_gap(doc);
}

static void write_heading(Document *doc, int level, Markup markup) {
    write_block(doc, level == 1 ? "## jmhwhy: " : "### ", markup);
}

static void write_paragraph(Document *doc, Markup markup) {
    write_block(doc, "", markup);
}

static void write_alert(Document *doc, Markup markup) {
    write_block(doc, "> ⚠️ ", markup);
}

static void write_item(Document *doc, Markup markup) {
    write_line(doc, "- ", markup);
}

static void write_table(Document *doc, const Table *table) {
    for (size_t column = 0; column < table->width; column++)
        g_string_append_printf(doc->text, "| %s ", table->columns[column].title);
    g_string_append(doc->text, "|\n");
    for (size_t column = 0; column < table->width; column++)
        g_string_append(doc->text, table->columns[column].figures ? "|--:" : "|---");
    g_string_append(doc->text, "|\n");
    for (size_t i = 0; i < table->width * table->height; i++)
        g_string_append_printf(doc->text, "| %s %s", table->cells[i], (i + 1) % table->width ? "" : "|\n");
}

static void write_hunk(Document *doc, char **lines) {
    g_autofree char *code = g_strjoinv("\n", lines);
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(code, fence->str))
        g_string_append_c(fence, '`');
    g_string_append_printf(doc->text, "%sdiff\n", fence->str);
    append_code(doc->text, code);
    g_string_append_printf(doc->text, "\n%s\n", fence->str);
}

static void write_fold(Document *doc, const char *title) {
    write_block(doc, "", title ? phrase(doc->pool, "<details><summary>%s</summary>", title) : "</details>");
}

static const Medium MARKDOWN = {write_prose, write_name, stress,      link_to,    write_heading, write_paragraph,
                                write_alert, write_item, write_table, write_hunk, write_fold};

// The LDBC comparison bot takes any comment that holds its heading or its marker for its own, and may delete it.
static char *without_bot_signs(const char *text) {
    g_autoptr(GRegex) signs =
        g_regex_new("jmh(?=-ldbc-compare| LDBC Benchmark Comparison)", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(signs, text, -1, 0, "\\0" ZERO_WIDTH_SPACE, 0, NULL);
}

static char *render(const json_t *report, const Detail *detail) {
    g_autoptr(Outline) outline = outline_new(report);
    g_autoptr(GString) text = g_string_new(REPORT_MARKER "\n");
    summary_write(&(Document){.medium = &MARKDOWN, .pool = outline->pool, .text = text}, outline, detail);
    if (g_str_has_suffix(text->str, "\n\n"))
        g_string_truncate(text, text->len - 1);
    return without_bot_signs(text->str);
}

// Gives up the next least useful thing. False when nothing is left to give up.
static bool abridge(Detail *detail) {
    detail->abridged = true;
    if (detail->items > 20) {
        detail->items = 20;
        detail->methods = 6;
        detail->hunk_lines = 12;
    } else if (detail->evidenced > 0) {
        detail->evidenced /= 2;
    } else if (detail->explained > 3) {
        detail->explained = detail->explained * 3 / 4;
    } else if (detail->items > 2) {
        detail->items = 2;
        detail->brief = true;
    } else if (detail->table) {
        detail->table = false;
    } else if (detail->explained > 0 || detail->items > 0) {
        detail->explained = detail->items = 0;
    } else if (detail->verdicts > 0) {
        detail->verdicts = detail->verdicts * 9 / 10;
    } else {
        return false;
    }
    return true;
}

char *report_markdown(const json_t *report, size_t limit) {
    size_t count = json_array_size(json_object_get(report, "benchmarks"));
    Detail detail = {.verdicts = count,
                     .table = true,
                     .explained = count,
                     .evidenced = count,
                     .methods = 12,
                     .items = G_MAXSIZE,
                     .hunk_lines = 20};
    char *text = render(report, &detail);
    while (limit > 0 && strlen(text) > limit && abridge(&detail)) {
        g_free(text);
        text = render(report, &detail);
    }
    if (limit > 0 && strlen(text) > limit) { // too little room for even the counts: whole lines, as many as fit
        char *end = memrchr(text, '\n', limit);
        *(end ? end + 1 : text) = '\0';
    }
    return text;
}

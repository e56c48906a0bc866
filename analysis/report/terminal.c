#include "analysis/report/render.h"
#include "analysis/report/summary.h"
#include "analysis/text/plain.h"

#include <string.h>

// Each style ends only itself, so that styles nest.
typedef struct {
    const char *on, *off;
} Style;

static const Style BOLD = {"1", "22"}, DIM = {"2", "22"}, RED = {"31", "39"}, GREEN = {"32", "39"},
                   YELLOW = {"33", "39"}, CYAN = {"36", "39"};

static Markup styled(Document *doc, Style style, Markup markup) {
    return doc->colour ? phrase(doc->pool, "\033[%sm%s\033[%sm", style.on, markup, style.off) : markup;
}

static void write_prose(G_GNUC_UNUSED Document *doc, GString *to, const char *text) {
    g_string_append(to, text);
}

static void write_name(Document *doc, GString *to, const char *text) {
    g_string_append(to, styled(doc, CYAN, text));
}

static Markup stress(Document *doc, Tone tone, Markup markup) {
    const Style styles[] = {
        [TONE_STRONG] = BOLD, [TONE_FAINT] = DIM, [TONE_BAD] = RED, [TONE_DOUBTFUL] = YELLOW, [TONE_GOOD] = GREEN};
    return styled(doc, styles[tone], markup);
}

static Markup link_to(G_GNUC_UNUSED Document *doc, Markup markup, G_GNUC_UNUSED const char *url) {
    return markup;
}

static void write_heading(Document *doc, G_GNUC_UNUSED int level, Markup markup) {
    document_gap(doc);
    g_string_append_printf(doc->text, "%s\n", styled(doc, BOLD, markup));
}

static void write_paragraph(Document *doc, Markup markup) {
    g_string_append_printf(doc->text, "  %s\n", markup);
}

static void write_alert(Document *doc, Markup markup) {
    g_string_append_printf(doc->text, "  %s %s\n", styled(doc, YELLOW, "!"), markup);
}

static void write_item(Document *doc, Markup markup) {
    g_string_append_printf(doc->text, "  - %s\n", markup);
}

// The columns that the markup takes on the screen.
static int width_of(Markup markup) {
    int width = 0;
    for (const char *at = markup; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\033')
            at = strchr(at, 'm');
        else if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

static void write_row(Document *doc, const Table *table, const Markup *cells, const int *widths) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t column = 0; column < table->width; column++) {
        int padding = widths[column] - width_of(cells[column]), before = table->columns[column].figures ? padding : 0;
        g_string_append_printf(line, "  %*s%s%*s", before, "", cells[column], padding - before, "");
    }
    g_string_append_printf(doc->text, "%s\n", g_strchomp(line->str));
}

static void write_table(Document *doc, const Table *table) {
    g_autofree Markup *titles = g_new(Markup, table->width);
    g_autofree int *widths = g_new(int, table->width);
    for (size_t column = 0; column < table->width; column++) {
        titles[column] = styled(doc, DIM, table->columns[column].title);
        widths[column] = width_of(titles[column]);
        for (size_t row = 0; row < table->height; row++)
            widths[column] = MAX(widths[column], width_of(table->cells[row * table->width + column]));
    }
    write_row(doc, table, titles, widths);
    for (size_t row = 0; row < table->height; row++)
        write_row(doc, table, &table->cells[row * table->width], widths);
}

static void write_hunk(Document *doc, char **lines) {
    for (char **line = lines; *line; line++)
        g_string_append_printf(doc->text, "    %s\n",
                               styled(doc,
                                      **line == '+'   ? GREEN
                                      : **line == '-' ? RED
                                                      : DIM,
                                      *line));
}

static void write_fold(Document *doc, const char *title) {
    document_gap(doc);
    if (title)
        write_paragraph(doc, styled(doc, BOLD, title));
}

static const Medium TERMINAL = {write_prose, write_name, stress,      link_to,    write_heading, write_paragraph,
                                write_alert, write_item, write_table, write_hunk, write_fold};

char *report_terminal(const json_t *report, bool colour) {
    g_autoptr(Outline) outline = outline_new(report);
    g_autoptr(GString) text = g_string_new(NULL);
    const Detail detail = {.table = true,
                           .explained = outline->count,
                           .evidenced = 3,
                           .methods = outline->profiles_only ? 20 : 6,
                           .items = 20,
                           .hunk_lines = 12,
                           .brief = !outline->profiles_only};
    summary_write(&(Document){&TERMINAL, outline->pool, text, colour}, outline, &detail);
    if (g_str_has_suffix(text->str, "\n\n"))
        g_string_truncate(text, text->len - 1);
    // Pieces that are harmless alone could still join into a command to a CI runner, which is never a terminal.
    return colour ? g_strdup(text->str) : plain_text(text->str);
}

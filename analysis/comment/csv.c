#include "analysis/comment/csv.h"

#include "analysis/comment/page.h"
#include "analysis/text/pattern.h"

#include <string.h>

enum { MAX_LINE = 4000, LEAST_CELLS = 3 };

#define CELL(separator) "(?:^|" separator ") *+(?|\"((?:[^\"]|\"\")*+)\"|([^" separator "]*+))"

typedef struct {
    guint cells, filled, figures;
} Tally;

// `out`, which may be NULL, gets the line as a row.
static Tally read_line(const GRegex *cell, const char *line, GString *out) {
    Tally tally = {0};
    if (strlen(line) >= MAX_LINE)
        return tally;
    g_autofree char *padded = g_strconcat(" ", line, NULL); // or an empty first cell would be an empty match
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(cell, padded, 0, &match);
    for (; g_match_info_matches(match) && tally.cells <= PAGE_MAX_COLUMNS; g_match_info_next(match, NULL)) {
        g_autofree char *text = g_strchomp(g_match_info_fetch(match, 1));
        tally.cells++;
        tally.filled += *text != '\0';
        tally.figures += pattern_matches(PATTERN("^\\d[\\d.,]*+\\h?\\S*+$"), text);
        if (out)
            g_string_append_printf(out, "%s %s |", tally.cells == 1 ? "\n|" : "", g_strdelimit(text, "|", '/'));
    }
    return tally;
}

static bool is_figure_row(const GRegex *cell, const char *line, guint width) {
    Tally row = read_line(cell, line, NULL);
    return row.cells >= LEAST_CELLS && row.cells <= width && row.figures >= 2;
}

// The first row may lack a figure, or hold the units.
static bool is_header(const GRegex *cell, GStrv lines) {
    Tally header = read_line(cell, lines[0], NULL), next = read_line(cell, lines[1], NULL);
    return header.cells >= LEAST_CELLS && header.filled >= 2 && header.figures == 0 &&
           (next.cells == header.cells || next.filled == 0) &&
           (is_figure_row(cell, lines[1], header.cells) || is_figure_row(cell, lines[2], header.cells));
}

// An empty line or two between rows end nothing.
static bool goes_on(const GRegex *cell, GStrv lines, guint width) {
    return is_figure_row(cell, lines[read_line(cell, lines[0], NULL).filled == 0], width);
}

guint csv_rewrite(GString *out, GStrv lines) {
    if (!strpbrk(lines[0], ",;") || strchr(lines[0], '|') || strlen(lines[0]) >= MAX_LINE ||
        pattern_matches(PATTERN("(^|[,;])\\W*+(Score|Mean)\\W*?($|[,;])"), lines[0]))
        return 0;
    const GRegex *cell = strchr(lines[0], ';') ? PATTERN(CELL(";")) : PATTERN(CELL(","));
    if (!is_header(cell, lines))
        return 0;
    guint width = read_line(cell, lines[0], out).cells, at = 1;
    g_string_append(out, "\n|-|");
    for (;; at++) {
        Tally row = read_line(cell, lines[at], NULL);
        if (at > 1 && row.filled == width && is_header(cell, lines + at) &&
            !pattern_matches(PATTERN("^\"?\\w++\\.\\w"), lines[at]))
            break; // the next table
        if (row.cells >= LEAST_CELLS)
            read_line(cell, lines[at], out);
        else if (!goes_on(cell, lines + at + 1, width))
            break;
    }
    g_string_append(out, "\n\n");
    return at;
}

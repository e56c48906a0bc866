#include "analysis/comment/text_tables.h"

#include "analysis/comment/csv.h"
#include "analysis/comment/page.h"
#include "analysis/comment/value.h"
#include "analysis/text/pattern.h"

#include <string.h>

#define MAX_LINE 4000

// A cell of a line, and the characters that it covers.
typedef struct {
    char *text;
    long from, to;
} Span;

typedef struct {
    GArray *parts;
    char *header; // of JMH's last table; also serves rows that were pasted without it
    bool in_fence, in_log;
} Scan;

static void span_clear(void *span) {
    g_free(((Span *)span)->text);
}

static GArray *spans_by(const GRegex *cell, const char *line) {
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_set_clear_func(spans, span_clear);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(cell, line, 0, &match);
    for (int from, to; g_match_info_matches(match) && spans->len <= PAGE_MAX_COLUMNS; g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 1, &from, &to);
        Span span = {g_strndup(line + from, to - from), g_utf8_strlen(line, from), g_utf8_strlen(line, to)};
        g_array_append_val(spans, span);
    }
    return spans;
}

// Two blanks end a cell, but not those that JMH puts after "±". `errors` makes "± 0.2" a cell of its own.
static GArray *spans_of(const char *line, bool errors) {
    if (strchr(line, '\t'))
        return spans_by(PATTERN("(?:^|\t)([^\t]*+)"), line);
    return spans_by(errors ? PATTERN("((?:" PLUS_MINUS " *+)?\\S++(?: (?!" PLUS_MINUS ")\\S++)*+)")
                           : PATTERN("(\\S++(?:(?: *+" PLUS_MINUS " *+| )\\S++)*+)"),
                    line);
}

static Span *span_at(const GArray *spans, guint index) {
    return &g_array_index(spans, Span, index);
}

static bool has_cells(const char *line) {
    return strlen(line) < MAX_LINE && !strchr(line, '|') && pattern_matches(PATTERN("\\S(\t|  )\\h*+\\S"), line);
}

static bool is_figure_row(const char *line) {
    return has_cells(line) &&
           pattern_matches(PATTERN("\\S(\t|  )\\h*+[`*]*+[-+≈~]?\\d[\\d.,]*+(?!\\w*\\d|\\h?:)"), line);
}

static bool is_underline(const char *line) {
    return pattern_matches(PATTERN("^\\h*+[-=]{3}[-=\\h]*+$"), line);
}

static bool is_jmh_header(const char *line) {
    return !strchr(line, '|') &&
           pattern_matches(PATTERN("\\bBenchmark\\b(?>.*?\\bMode\\b)(?>.*?\\b(Score|Mean)\\b)"), line);
}

static bool is_jmh_row(const char *line) {
    return !strchr(line, '|') &&
           pattern_matches(PATTERN("\\h(thrpt|avgt|sample|ss)\\h++[\\d≈]|[,;]\"?(thrpt|avgt|sample|ss)\"?[,;]\\d"),
                           line);
}

// Under a header may stand a rule, and in a table that was copied from a page a blank line.
static guint first_row(GStrv lines) {
    return 1 + (is_underline(lines[1]) || (!*lines[1] && strchr(lines[0], '\t')));
}

// JMH's header with columns added to it is not JMH's any more.
static bool begins_table(GStrv lines) {
    if (!has_cells(lines[0]) || !is_figure_row(lines[first_row(lines)]))
        return false;
    if (is_jmh_header(lines[0]))
        return pattern_matches(PATTERN("\\bScore\\b.*\\bScore\\b(?!\\h++Error\\h*+\\()|\\bUnits\\h++[^<\\s]"),
                               lines[0]);
    return pattern_matches(PATTERN("^\\h*+Benchmarks?\\h"), lines[0]) ||
           (!is_figure_row(lines[0]) && !pattern_matches(PATTERN("^[^\t]*?:(\t|  )|^\\h*+[#<]"), lines[0]) &&
            !is_jmh_row(lines[1]));
}

static guint nearest(const GArray *columns, const Span *span) {
    guint best = 0;
    long most = G_MINLONG;
    for (guint i = 0; i < columns->len; i++) {
        long overlap = MIN(span->to, span_at(columns, i)->to) - MAX(span->from, span_at(columns, i)->from);
        best = overlap > most ? i : best;
        most = MAX(most, overlap);
    }
    return best;
}

static void prefix_heading(Span *column, const char *title) {
    g_autofree char *own = column->text;
    column->text = g_strconcat(title, " ", own, NULL);
}

static guint count_headed(const GArray *columns, guint end, const char *heading) {
    guint count = 0;
    for (guint i = 0; i < end; i++)
        count += g_str_equal(span_at(columns, i)->text, heading);
    return count;
}

// "Before  After" over "Score  Error  Score  Error": a heading that is there once for each title gets them in order.
static bool apply_titles(GArray *columns, const char *line) {
    g_autoptr(GArray) titles = spans_by(PATTERN("(\\S++(?: \\S++)*+)"), line);
    guint owners[PAGE_MAX_COLUMNS + 2] = {0};
    bool applied = false;
    for (guint i = 1; i < columns->len; i++) {
        const char *heading = span_at(columns, i)->text;
        if (count_headed(columns, columns->len, heading) == titles->len &&
            !pattern_matches(PATTERN("^(Benchmark|Mode|Units?|\\(.*\\))$"), heading))
            owners[i] = 1 + count_headed(columns, i, heading);
    }
    for (guint i = 0; i < columns->len; i++) {
        if (owners[i])
            prefix_heading(span_at(columns, i), span_at(titles, owners[i] - 1)->text);
        applied |= owners[i];
    }
    return applied;
}

// A row with a cell for each column is taken in order; any other by where its cells stand.
static void append_row(GString *out, const GArray *columns, const char *line) {
    g_autoptr(GArray) whole = spans_of(line, false), split = spans_of(line, true);
    const GArray *cells = whole->len >= columns->len ? whole : split;
    bool in_order = cells->len == columns->len || strchr(line, '\t');
    guint column = 0;
    g_string_append_c(out, '|');
    for (guint i = 0; i < cells->len; i++) {
        for (guint own = in_order ? i : nearest(columns, span_at(cells, i)); column < own; column++)
            g_string_append_c(out, '|');
        g_string_append_printf(out, " %s ", span_at(cells, i)->text);
    }
    g_string_append(out, "|\n");
}

static GArray *columns_of(const char *header, const char *row) {
    GArray *columns = spans_of(header, true);
    g_autoptr(GArray) cells = spans_of(row, false);
    bool nameless = strchr(row, '\t') || span_at(cells, 0)->to < span_at(columns, 0)->from;
    if (nameless && cells->len > columns->len)
        g_array_prepend_val(columns, ((Span){g_strdup(""), span_at(cells, 0)->from, span_at(cells, 0)->to}));
    return columns;
}

// Returns how many lines the table has, or 0 if none begins here.
static guint rewrite_table(GString *out, GStrv lines) {
    guint header = !begins_table(lines) && has_cells(lines[0]) && !is_figure_row(lines[0]);
    if (!begins_table(lines + header))
        return 0;
    guint at = header + first_row(lines + header);
    g_autoptr(GArray) columns = columns_of(lines[header], lines[at]);
    if (header && !apply_titles(columns, lines[0]))
        return 0;
    g_string_append(out, "\n|");
    for (guint i = 0; i < columns->len; i++)
        g_string_append_printf(out, " %s |", span_at(columns, i)->text);
    g_string_append(out, "\n|-|\n");
    for (; has_cells(lines[at]) && (is_figure_row(lines[at]) || !begins_table(lines + at)); at++) {
        append_row(out, columns, lines[at]);
        // A blank line or a rule between rows ends nothing.
        at += (!*lines[at + 1] || is_underline(lines[at + 1])) && is_figure_row(lines[at + 2]) &&
              !begins_table(lines + at + 2);
    }
    g_string_append_c(out, '\n');
    return at;
}

static void part_clear(void *part) {
    g_string_free(((TextPart *)part)->text, TRUE);
}

// The last part if it is of that kind, else a new one.
static GString *part_of(Scan *scan, bool pasted) {
    GArray *parts = scan->parts;
    if (parts->len == 0 || g_array_index(parts, TextPart, parts->len - 1).pasted != pasted)
        g_array_append_val(parts, ((TextPart){pasted, g_string_new(pasted ? scan->header : NULL)}));
    return g_array_index(parts, TextPart, parts->len - 1).text;
}

// Tags may open before JMH's first line, and close after its last.
static void add_jmh_line(Scan *scan, const char *line, bool is_header) {
    g_auto(GStrv) cut = pattern_groups(PATTERN("^([^`]*+(?=```.)|(?:\\h*+<[^<>]*+>)*+)`*+(.*?)(</.*)?`*+$"), line);
    if (!cut)
        return;
    if (*cut[1] || is_header)
        g_string_append_printf(part_of(scan, false), "%s\n", cut[1]);
    if (is_header) {
        g_free(scan->header);
        scan->header = g_strdup(cut[2] + (*cut[2] == '-' || *cut[2] == '+'));
        scan->in_log = false;
    } else {
        g_string_append_printf(part_of(scan, true), "\n%s", cut[2]);
    }
    if (*cut[3])
        g_string_append_printf(part_of(scan, false), "%s\n", cut[3]);
}

// Returns how many lines it took.
static guint scan_lines(Scan *scan, GStrv lines) {
    const char *line = *lines, *start = line + strspn(line, " \t");
    bool fence = g_str_has_prefix(start, "```") || g_str_has_prefix(start, "~~~"), brief = strlen(line) < MAX_LINE;
    bool in_pasted = g_array_index(scan->parts, TextPart, scan->parts->len - 1).pasted;
    scan->in_fence ^= fence;
    // A console log says "baseline" and "control" itself, and its lines look like headings.
    scan->in_log =
        !fence && (scan->in_log || pattern_matches(PATTERN("# JMH (version|\\d)|# Run complete|REMEMBER: "), line));
    g_autoptr(GString) table = g_string_new(NULL);
    guint taken = scan->in_log ? 0 : rewrite_table(table, lines);
    bool in_jmh_csv =
        (strlen(lines[1]) < MAX_LINE && is_jmh_header(lines[1])) || (scan->header && strpbrk(scan->header, ",;"));
    if (taken == 0 && !scan->in_log && !in_jmh_csv)
        taken = csv_rewrite(table, lines);
    if (taken > 0)
        g_string_append(part_of(scan, false), table->str);
    else if (brief && (is_jmh_header(line) || is_jmh_row(line)))
        add_jmh_line(scan, line, is_jmh_header(line));
    else if (!scan->in_log && (!in_pasted || fence || pattern_matches(PATTERN("[\\pL|]"), line)))
        g_string_append_printf(part_of(scan, false), "%s\n", fence ? "" : start + scan->in_fence * strspn(start, "#/"));
    return MAX(taken, 1);
}

// A box that is drawn with lines becomes one of bars and dashes.
static char *plain_boxes(const char *text) {
    GString *plain = g_string_sized_new(strlen(text));
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool across = c == 0x2500 || c == 0x2501 || c == 0x2550, upright = c == 0x2502 || c == 0x2503 || c == 0x2551;
        g_string_append_unichar(plain, c < 0x2500 || c > 0x257F ? c : across ? '-' : upright ? '|' : '+');
    }
    return g_string_free(plain, FALSE);
}

GArray *text_tables_split(const char *text) {
    g_autofree char *plain = plain_boxes(text);
    g_autofree char *padded = g_strconcat(plain, "\n\n\n\n", NULL); // so that a line may look three ahead
    g_auto(GStrv) lines = g_strsplit(padded, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *own = *line;
        for (const char *at = own; *(at += strspn(at, " ")) == '>';)
            own = ++at;
        memmove(*line, own, strlen(own) + 1);
        g_strchomp(*line);
    }
    Scan scan = {.parts = g_array_new(FALSE, FALSE, sizeof(TextPart))};
    g_array_set_clear_func(scan.parts, part_clear);
    part_of(&scan, false);
    for (char **line = lines, **end = lines + g_strv_length(lines) - 4; line < end;)
        line += scan_lines(&scan, line);
    g_free(scan.header);
    return scan.parts;
}

#include "analysis/error.h"
#include "analysis/jmh/results_format.h"
#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <math.h>
#include <string.h>

#define MAX_CELLS (JMH_PARAMS_MAX + 32)
#define SEARCHED_BYTES 65536

typedef enum { NAME, MODE, THREADS, SAMPLES, SCORE, ERROR, UNIT, ROLE_COUNT } Role;

typedef struct {
    const char *at;
    unsigned line, next_line;
    char separator;
    DecimalMark mark;
    int column[ROLE_COUNT]; // or -1
    GPtrArray *params;      // for each column, its parameter's name or NULL
} Sheet;

// The sign that follows the heading "Benchmark", or 0. `header` gets the start of that line.
static char find_separator(const char *text, const char **header) {
    g_autofree char *start = g_utf8_make_valid(text, (gssize)strnlen(text, SEARCHED_BYTES));
    for (LineReader in = line_reader(start); line_next(&in);) {
        g_autofree char *sign = pattern_group(
            PATTERN("(?:^|[,;\t|])[\"'*` ]*+Benchmark[\"'*` ]*+([,;\t|])|([,;\t|])[\"' ]*+Benchmark[\"' ]*+$"),
            in.line);
        if (!sign || !pattern_matches(PATTERN("[,;\t|][\"'*` ]*+(Score|Mean)\\b|^[\"' ]*+Score\\b"), in.line))
            continue;
        *header = text + (in.line - start);
        return *sign ? *sign : in.line[strcspn(in.line, ",;\t|")];
    }
    return 0;
}

bool jmh_is_csv(const char *text) {
    const char *header = NULL;
    char separator = find_separator(text, &header);
    // An aligned table whose blanks became tabs has its "±" in no column.
    return separator && (separator != '\t' || !pattern_matches(PATTERN("\tScore\t++Error\t++Units"), header));
}

static const char *read_quoted(const char *at, GString *cell, unsigned *line) {
    char quote = *at++;
    for (; *at && (*at != quote || at[1] == quote); at++) {
        at += *at == quote;
        *line += *at == '\n';
        g_string_append_c(cell, *at);
    }
    return at + (*at != '\0');
}

static GPtrArray *next_record(Sheet *sheet) {
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    const char stops[] = {sheet->separator, '\n', '\0'};
    sheet->line = sheet->next_line++;
    for (bool more = true; more;) {
        GString *cell = g_string_new(NULL);
        const char *at = sheet->at + strspn(sheet->at, " ");
        if (*at == '"' || (*at == '\'' && at[1 + strcspn(at + 1, "'\n")] == '\''))
            at = read_quoted(at, cell, &sheet->next_line);
        size_t length = strcspn(at, stops);
        g_string_append_len(cell, at, (gssize)length);
        if (sheet->separator == '|') { // Markdown's emphasis
            g_string_replace(cell, "**", "", 0);
            g_strdelimit(cell->str, "`", ' ');
        }
        g_ptr_array_add(cells, text_strip(g_string_free(cell, FALSE)));
        g_ptr_array_set_size(cells, (int)MIN(cells->len, MAX_CELLS));
        more = at[length] == sheet->separator;
        sheet->at = at + length + (at[length] != '\0');
    }
    return cells;
}

static Role role_of(const char *heading) {
    const GRegex *patterns[] = {
        [NAME] = PATTERN("^Benchmark$"),
        [MODE] = PATTERN("^Mode$"),
        [THREADS] = PATTERN("^(Threads|Thr)$"),
        [SAMPLES] = PATTERN("^(Samples|Cnt|Count)$"),
        [SCORE] = PATTERN("^(Score|Mean)($|\\h*+[±" TEXT_LOST "])"),
        [ERROR] = PATTERN("^((Score|Mean)[\\h_]*+)?Error"),
        [UNIT] = PATTERN("^Units?$"),
    };
    Role role = NAME;
    while (role < ROLE_COUNT && !pattern_matches(patterns[role], heading))
        role++;
    return role;
}

static bool is_header(const GPtrArray *cells) {
    for (guint i = 0; i < cells->len; i++)
        if (g_ascii_strcasecmp(cells->pdata[i], "Benchmark") == 0)
            for (guint k = 0; k < cells->len; k++)
                if (role_of(cells->pdata[k]) == SCORE)
                    return true;
    return false;
}

static void read_header(Sheet *sheet, const GPtrArray *cells) {
    memset(sheet->column, -1, sizeof sheet->column);
    g_ptr_array_set_size(sheet->params, 0);
    for (guint i = 0; i < cells->len; i++) {
        Role role = role_of(cells->pdata[i]);
        if (role < ROLE_COUNT && sheet->column[role] < 0)
            sheet->column[role] = (int)i;
        g_ptr_array_add(sheet->params, pattern_group(PATTERN("^(?|Param[:_\\h]++(.+)|\\((.+)\\))$"), cells->pdata[i]));
    }
}

static const char *cell_of(const Sheet *sheet, const GPtrArray *cells, Role role) {
    int column = sheet->column[role];
    return column >= 0 && (guint)column < cells->len ? cells->pdata[column] : "";
}

// Early JMH left a decimal comma unquoted, which splits the figure over two cells.
static void join_decimals(const Sheet *sheet, GPtrArray *cells, Role role) {
    guint column = (guint)sheet->column[role];
    if (sheet->separator != ',' || cells->len <= sheet->params->len || column >= cells->len - 1 ||
        !pattern_matches(PATTERN("^\\d++$"), cells->pdata[column]) ||
        !pattern_matches(PATTERN("^\\d{3,}$"), cells->pdata[column + 1]))
        return;
    char *joined = g_strjoin(".", cells->pdata[column], cells->pdata[column + 1], NULL);
    g_free(cells->pdata[column]);
    cells->pdata[column] = joined;
    g_ptr_array_remove_index(cells, column + 1);
}

static gint64 count_of(const Sheet *sheet, const GPtrArray *cells, Role role, double most) {
    double count = 0;
    return number_parse(cell_of(sheet, cells, role), sheet->mark, &count) && count > 0 && count < most ? (gint64)count
                                                                                                       : 0;
}

static json_t *params_of(const Sheet *sheet, const GPtrArray *cells) {
    json_t *params = json_object();
    for (guint i = 0; i < MIN(cells->len, sheet->params->len); i++)
        if (sheet->params->pdata[i] && *(char *)cells->pdata[i] && !g_str_equal(cells->pdata[i], "N/A"))
            json_object_set_new(params, sheet->params->pdata[i], json_text(text_plain_blanks(cells->pdata[i])));
    return params;
}

static bool read_row(const Sheet *sheet, GPtrArray *cells, GPtrArray *results, GError **err) {
    join_decimals(sheet, cells, SCORE);
    join_decimals(sheet, cells, ERROR);
    g_autoptr(json_t) params = params_of(sheet, cells);
    JmhRow row = {
        .name = cell_of(sheet, cells, NAME),
        .unit = cell_of(sheet, cells, UNIT),
        .mode = jmh_mode_parse(cell_of(sheet, cells, MODE)),
        .params = params,
        .threads = (int)count_of(sheet, cells, THREADS, G_MAXINT),
        .samples = count_of(sheet, cells, SAMPLES, 0x1p62),
    };
    const char *score = cell_of(sheet, cells, SCORE), *rest = jmh_figure_scan(score, sheet->mark, &row.figure);
    if (strchr(score, ' ') && number_parse(score, sheet->mark, &row.figure.score)) // "1 034" is one figure in a cell
        row.figure.error = NAN;
    if (rest && *rest && !*row.unit && isfinite(jmh_ns_per_op(1, rest))) {
        row.unit = rest;
        rest = "";
    }
    if (!*row.name || (!row.mode && !isfinite(jmh_ns_per_op(1, row.unit))))
        return true; // a note, a total or an empty row
    if (!rest || *rest || !*row.unit) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "line %u: %s", sheet->line,
                    !*score      ? "the row has no score"
                    : !*row.unit ? "the row has no unit"
                                 : "the score is not a number");
        return false;
    }
    const char *error = cell_of(sheet, cells, ERROR);
    JmhFigure figure;
    if (jmh_figure_scan(error + strcspn(error, "0123456789"), sheet->mark, &figure))
        row.figure.error = figure.score;
    return jmh_results_add_row(results, &row, err);
}

// A spreadsheet may have grouped the digits. Its other figures tell, unless they disagree as joined files can.
static DecimalMark find_mark(Sheet sheet) {
    unsigned seen = 0;
    while (*sheet.at) {
        g_autoptr(GPtrArray) cells = next_record(&sheet);
        seen |= number_mark(cell_of(&sheet, cells, SCORE)) | number_mark(cell_of(&sheet, cells, ERROR));
    }
    return seen == DECIMAL_POINT || seen == DECIMAL_COMMA ? (DecimalMark)seen : DECIMAL_UNKNOWN;
}

bool jmh_read_csv(const char *text, GPtrArray *results, GError **err) {
    g_autoptr(GPtrArray) params = g_ptr_array_new_with_free_func(g_free);
    Sheet sheet = {.at = text, .next_line = 1, .params = params};
    sheet.separator = find_separator(text, &sheet.at);
    for (const char *at = text; at < sheet.at; at++)
        sheet.next_line += *at == '\n';
    while (*sheet.at) {
        g_autoptr(GPtrArray) cells = next_record(&sheet);
        bool first = params->len == 0;
        if (is_header(cells)) {
            read_header(&sheet, cells);
            sheet.mark = first ? find_mark(sheet) : sheet.mark;
        } else if (!first && !read_row(&sheet, cells, results, err)) {
            return false;
        }
    }
    return true;
}

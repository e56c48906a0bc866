#include "analysis/comment/grid.h"

#include "analysis/comment/columns.h"
#include "analysis/comment/commits.h"
#include "analysis/comment/name.h"
#include "analysis/text/pattern.h"

#include <math.h>
#include <string.h>

#define UNIT_IN_NAME "\\h*+[(\\[](ops/\\w++|\\w++/op|[nuµm]s)[)\\]]$"

typedef struct {
    Reading *reading;
    FigurePool *pool;
    const Table *table;
    Columns columns;
    Figure common; // what all its figures share
    bool alerts;   // all its rows are
    char *last_name;
} Grid;

static const char *text_at(const Grid *grid, guint row, ColumnRole role) {
    return table_cell(grid->table, row, columns_find(&grid->columns, role)).text;
}

static Mark mark_in(const char *text, Layout layout, bool words) {
    if (pattern_matches(
            PATTERN("🔴|❌|🚨|🟥|⛔|🛑|❗|🐌|🐢|:(red_circle|x|rotating_light|no_entry|red_square|"
                    "(heavy_)?exclamation(_mark)?|snail|turtle):"),
            text))
        return MARK_REGRESSED;
    if (pattern_matches(PATTERN("⚠|:warning:"), text))
        return layout == LAYOUT_LDBC ? MARK_NOISY : layout == LAYOUT_TABLE ? MARK_REGRESSED : MARK_NONE;
    if (words && layout == LAYOUT_TABLE && pattern_matches(PATTERN("(?<!no |not |not a )\\bregress(ion|ed)\\b"), text))
        return MARK_REGRESSED;
    return MARK_NONE;
}

static Mark mark_of(const Grid *grid, guint row, int from, int to) {
    Mark mark = grid->alerts ? MARK_REGRESSED : MARK_NONE;
    for (int i = from; i < to && mark != MARK_REGRESSED; i++) {
        ColumnRole role = grid->columns.roles[i];
        Mark found = mark_in(table_cell(grid->table, row, i).text, grid->reading->layout,
                             role == COLUMN_OTHER || role == COLUMN_CHANGE);
        mark = found ? found : mark;
    }
    return mark;
}

static void read_params(const Grid *grid, guint row, GString *name, json_t *params) {
    for (int i = 0; i < grid->columns.width; i++) {
        const char *text = table_cell(grid->table, row, i).text;
        ColumnRole role = grid->columns.roles[i];
        if ((role != COLUMN_PARAM && role != COLUMN_PARAMS) || pattern_matches(PATTERN("^(N/A|\\p{Pd}*+)$"), text))
            continue;
        if (role == COLUMN_PARAM) {
            g_autofree char *key = pattern_replace(PATTERN("^Param[:_ ]++|[()]"), grid->columns.headings[i], "");
            json_object_set_new(params, key, json_text(text));
        } else if (!name_read_params(text, params) && !pattern_matches(PATTERN("^\\(?(default|none)\\)?$"), text)) {
            g_string_append_printf(name, " [%s]", text);
        }
    }
}

static Benchmark *read_benchmark(Grid *grid, guint row, const char *text) {
    const char *class = text_at(grid, row, COLUMN_CLASS);
    bool spans = columns_find(&grid->columns, COLUMN_PARAM) >= 0 || columns_find(&grid->columns, COLUMN_PARAMS) >= 0 ||
                 columns_find(&grid->columns, COLUMN_SIDE) >= 0;
    if (*text || !spans) { // a name may be given once for several rows
        g_free(grid->last_name);
        grid->last_name = pattern_replace(PATTERN(UNIT_IN_NAME), text, "");
    }
    g_autoptr(Benchmark) named = name_read(grid->last_name ? grid->last_name : "");
    if (!named)
        return NULL;
    g_autoptr(GString) name = g_string_new(named->name);
    if (pattern_matches(PATTERN("^[\\w$.]++$"), class) && !strchr(named->name, '.'))
        g_string_printf(name, "%s.%s", class, named->name);
    read_params(grid, row, name, named->params);
    JmhMode mode = jmh_mode_parse(text_at(grid, row, COLUMN_MODE));
    return benchmark_new(name->str, mode ? mode : named->mode, named->params);
}

// Each side may have a column of units: the one that names it, else the next after its scores.
static const char *unit_text(const Grid *grid, guint row, const Score *score) {
    const Columns *columns = &grid->columns;
    int first = columns_find(columns, COLUMN_UNIT), next = -1;
    for (int i = columns->width - 1; first >= 0 && i >= first; i--) {
        if (columns->roles[i] != COLUMN_UNIT)
            continue;
        if (score->side != SIDE_NONE && side_named(columns->headings[i], grid->reading->options) == score->side)
            return table_cell(grid->table, row, i).text;
        next = i > score->column ? i : next;
    }
    return table_cell(grid->table, row, next >= 0 ? next : first).text;
}

// From the nearest place in the table that tells.
static Unit unit_beside(const Grid *grid, guint row, const Score *score) {
    const Columns *columns = &grid->columns;
    int names = columns_find(columns, COLUMN_NAME);
    g_autofree char *in_name = pattern_group(PATTERN(UNIT_IN_NAME), text_at(grid, row, COLUMN_NAME));
    const char *places[] = {unit_text(grid, row, score), table_cell(grid->table, row, score->error).text,
                            in_name ? in_name : ""};
    Unit unit = unit_in_heading(columns->headings[score->column]);
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !unit.kind; i++)
        unit = unit_find(places[i]);
    return unit.kind || names < 0 ? unit : unit_in_heading(columns->headings[names]);
}

// For a figure with no unit: by its column's heading, or by a cell that says what its row measures.
static Direction direction_beside(const Grid *grid, guint row, const Score *score) {
    Direction direction = direction_of_label(grid->columns.headings[score->column]);
    for (int i = 0; i < grid->columns.width && !direction; i++)
        if (pattern_matches(PATTERN("^(metric|measure(ment)?)$"), grid->columns.headings[i]))
            direction = direction_of_label(table_cell(grid->table, row, i).text);
    return direction;
}

static const char *score_text(const Grid *grid, guint row, const Score *score) {
    const char *text = table_cell(grid->table, row, score->column).text;
    if (grid->columns.named_cells)
        return columns_figure_after_name(text) ? columns_figure_after_name(text) : "";
    g_autofree char *after = score->after_arrow ? pattern_group(PATTERN("(?:→|->|=>|⇒|➡)(.*)"), text) : NULL;
    return after ? text + strlen(text) - strlen(after) : score->after_arrow ? "" : text;
}

static Figure row_figure(const Grid *grid, guint row) {
    Figure figure = grid->common;
    figure.mark = mark_of(grid, row, 0, grid->columns.width);
    figure.suite = *text_at(grid, row, COLUMN_SUITE) ? text_at(grid, row, COLUMN_SUITE) : figure.suite;
    return figure;
}

// False, after a warning, if the cell holds something else.
static bool read_figure(const Grid *grid, guint row, const Score *score, const Benchmark *benchmark, Figure *figure) {
    const Columns *columns = &grid->columns;
    const char *text = score_text(grid, row, score);
    Value *value = &figure->value;
    *value = value_read(text, columns->mark);
    if (isnan(value->number) && !value_is_absent(text)) {
        if (columns->score_count > 1 && (score->side != SIDE_NONE || figure->likely))
            reading_warn(grid->reading, "the row of `%s` is left out: `%s` is not a figure", benchmark->name, text);
        return false;
    }
    if (!value->unit.kind)
        value->unit = unit_beside(grid, row, score);
    if (score->error >= 0)
        value->error = value_read_error(table_cell(grid->table, row, score->error).text, value, columns->mark);
    Direction headed = value->unit.kind ? DIRECTION_UNKNOWN : direction_beside(grid, row, score);
    figure->direction = headed ? headed : figure->direction;
    if (score->side != SIDE_NONE || (columns->score_count > 1 && columns_find(columns, COLUMN_SIDE) < 0))
        figure->clues = side_clues(score->side);
    return true;
}

// A row with a score for each side. A title, or the headings once more, is no such row.
static bool read_comparison(Grid *grid, guint row) {
    const Columns *columns = &grid->columns;
    const char *name = text_at(grid, row, COLUMN_NAME), *first = score_text(grid, row, &columns->scores[0]);
    g_autoptr(Benchmark) benchmark = read_benchmark(grid, row, name);
    bool title = !*first ? !*score_text(grid, row, &columns->scores[1]) : g_str_equal(first, name);
    if (!benchmark || title || g_str_equal(first, columns->headings[columns->scores[0].column]))
        return false;
    g_autofree Figure *figures = g_new(Figure, columns->score_count);
    for (guint i = 0; i < columns->score_count; i++) {
        figures[i] = i == 0 ? row_figure(grid, row) : figures[0];
        figures[i].direction = grid->common.direction;
        if (!read_figure(grid, row, &columns->scores[i], benchmark, &figures[i]))
            return false;
    }
    g_autofree char *full_name = name_in_link(table_cell(grid->table, row, columns_find(columns, COLUMN_NAME)).link);
    pairing_add_row(grid->reading, benchmark, full_name, figures, columns->score_count);
    return true;
}

// A score whose counterpart stands in another row, cell or table. Its row, or the end of its name, may tell its side.
static bool read_single(Grid *grid, guint row, const Score *score, const char *name) {
    const CommentOptions *options = grid->reading->options;
    g_auto(GStrv) parts = pattern_groups(PATTERN("^(.+?)\\h++(?|[(\\[]([\\pL ]++)[)\\]]|\\p{Pd} ([\\pL ]++))$"), name);
    CommentSide side = parts ? side_named(parts[2], options) : SIDE_NONE;
    g_autoptr(Benchmark) benchmark = read_benchmark(grid, row, side != SIDE_NONE ? parts[1] : name);
    Figure figure = row_figure(grid, row);
    if (!benchmark || !read_figure(grid, row, score, benchmark, &figure) || isnan(figure.value.number))
        return false;
    if (side == SIDE_NONE)
        side = side_named(text_at(grid, row, COLUMN_SIDE), options);
    if (side != SIDE_NONE || *text_at(grid, row, COLUMN_SIDE))
        figure.clues = side_clues(side);
    pool_add(grid->pool, benchmark, &figure);
    return true;
}

// What a table is about, where no row says it.
static const char *title_of(const Table *table) {
    return *table->heading ? table->heading : table->intro;
}

// With the sides down the rows and no column of names, the columns are the benchmarks.
static const char *name_over(const Grid *grid, const Score *score) {
    const char *heading = grid->columns.headings[score->column];
    bool measure = pattern_matches(
        PATTERN("^(score|result|mean|avg|average|time|throughput|latency|\\S*+/\\S*+)(\\W|$)"), heading);
    return measure ? title_of(grid->table) : heading;
}

// Returns whether the row gave a figure.
static bool read_row(Grid *grid, guint row) {
    const Columns *columns = &grid->columns;
    bool named = columns_find(columns, COLUMN_NAME) >= 0, sided = columns_find(columns, COLUMN_SIDE) >= 0, read = false;
    if (columns->score_count == 0)
        return false;
    if (named && !columns->named_cells)
        return columns->score_count > 1 && !sided
                   ? read_comparison(grid, row)
                   : read_single(grid, row, &columns->scores[0], text_at(grid, row, COLUMN_NAME));
    for (const Score *score = columns->scores; score < columns->scores + columns->score_count; score++) {
        const char *cell = table_cell(grid->table, row, score->column).text, *figure = columns_figure_after_name(cell);
        g_autofree char *label = figure ? g_strndup(cell, figure - cell) : NULL;
        g_autofree char *name = label ? pattern_replace(PATTERN("[\\h:=\\p{Pd}]++$"), label, "") : NULL;
        if (name || sided)
            read |= read_single(grid, row, score, name ? name : name_over(grid, score));
    }
    return read;
}

// Bencher gives both sides in one cell, "12.50 µs (+25.00%) Baseline: 10.00 µs". Early releases left the baseline
// out, so there it has to come from the percentage.
static void read_bencher_cell(Grid *grid, guint row, int column) {
    const char *text = table_cell(grid->table, row, column).text;
    g_autofree char *baseline = pattern_group(PATTERN("Baseline:(.*)"), text);
    g_autofree char *percent = pattern_group(PATTERN("\\(([-+]?[\\d.,]++)%\\)"), text);
    Value head = value_read(text, DECIMAL_POINT), base = baseline ? value_read(baseline, DECIMAL_POINT) : head;
    double change = NAN;
    if (!baseline)
        base.number = percent && number_parse(percent, DECIMAL_POINT, &change) ? head.number / (1 + change / 100) : NAN;
    Figure figures[2];
    for (CommentSide side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        Figure *figure = &figures[side];
        *figure = grid->common;
        figure->clues = side_clues(side);
        figure->value = side == SIDE_BASE ? base : head;
        if (!figure->value.unit.kind)
            figure->value.unit = unit_find(grid->columns.headings[column]);
        // Each measure has a column of links, with its alert, before its results.
        figure->mark = mark_of(grid, row, column - 1, column + 1);
        figure->direction = direction_of_label(grid->columns.headings[column - 1]);
    }
    g_autoptr(Benchmark) benchmark = read_benchmark(grid, row, text_at(grid, row, COLUMN_NAME));
    if (isfinite(head.number) && benchmark)
        pairing_add_row(grid->reading, benchmark, NULL, figures, 2);
}

static void read_bencher(Grid *grid) {
    for (int i = 1; i < grid->columns.width; i++)
        if (pattern_matches(PATTERN("\\b(Results?|Value)\\b"), grid->columns.headings[i]))
            for (guint row = grid->columns.first_row; row < grid->table->rows->len; row++)
                read_bencher_cell(grid, row, i);
}

// Tables of coverage, sizes and settings also have a before and an after.
static bool speaks_of_benchmarks(const Grid *grid) {
    const GRegex *words = PATTERN("bench|\\bJMH\\b|\\bperf(ormance)?\\b");
    const CommentOptions *options = grid->reading->options;
    int names = MAX(columns_find(&grid->columns, COLUMN_NAME), 0);
    return pattern_matches(words, grid->columns.headings[names]) || pattern_matches(words, grid->table->heading) ||
           pattern_matches(words, grid->table->intro) ||
           pattern_matches(PATTERN("bench|^[\\w$]++\\.[\\w$.]++(:|$)"),
                           table_cell(grid->table, grid->columns.first_row, names).text) ||
           options->base_column || options->head_column;
}

// In the LDBC layout these sections restate the rows, or time something else.
static RowKind kind_of_rows(const Reading *reading, const Table *table) {
    if (reading->layout != LAYOUT_LDBC)
        return ROW_BENCHMARK;
    if (pattern_matches(PATTERN("Scalability"), table->heading))
        return ROW_SCALING;
    return pattern_matches(PATTERN("Load Time"), table->heading) ? ROW_LOAD_TIME : ROW_BENCHMARK;
}

// A row that the bot marked is kept, if only to say why it is not measured. A legend's rows hold no digit.
static void set_aside(Grid *grid, guint row, RowKind kind) {
    static const char *const REASONS[] = {[ROW_BENCHMARK] = "it gives no benchmark's time or rate on both sides",
                                          [ROW_SCALING] = "it is the ratio of two other rows",
                                          [ROW_LOAD_TIME] = "loading the data is no JMH benchmark"};
    Figure figure = row_figure(grid, row);
    bool figures = false;
    for (int i = 1; i < grid->columns.width; i++)
        figures |= strpbrk(table_cell(grid->table, row, i).text, "0123456789") != NULL;
    if (figure.mark != MARK_REGRESSED || !figures)
        return;
    const char *name = *text_at(grid, row, COLUMN_NAME) ? text_at(grid, row, COLUMN_NAME) : title_of(grid->table);
    figure.value.number = NAN;
    figure.suite = name == grid->table->heading ? NULL : figure.suite;
    Benchmark *benchmark = read_benchmark(grid, row, name);
    Entry entry = {.benchmark = benchmark ? benchmark
                                          : benchmark_new(*name ? name : "a row with no name", JMH_MODE_UNKNOWN, NULL),
                   .figures = {figure, figure},
                   .aside = REASONS[kind],
                   .kind = kind};
    g_array_append_val(grid->reading->entries, entry);
}

static void learn_commits(const Grid *grid) {
    const Columns *columns = &grid->columns;
    if (columns->score_count != 2)
        return;
    SideClues clues[] = {side_clues(columns->scores[0].side), side_clues(columns->scores[1].side)};
    CommentSide sides[2];
    if (sides_settle(clues, 2, sides))
        commits_from_headings(grid->reading->comment, columns->headings[columns->scores[sides[0] != SIDE_BASE].column],
                              columns->headings[columns->scores[sides[0] == SIDE_BASE].column]);
}

// A title speaks for the rows under it, as a heading does for a table. A benchmark with no figures is none.
static void read_title(Grid *grid, const char *title, const Figure *whole) {
    if (pattern_matches(PATTERN("\\w\\.\\pL"), title))
        return;
    Direction direction = direction_of_label(title);
    CommentSide side = side_named(title, grid->reading->options);
    grid->common.direction = direction ? direction : whole->direction;
    if (side != SIDE_NONE)
        grid->common.clues = side_clues(side);
}

static void read_grid(Grid *grid) {
    const Columns *columns = &grid->columns;
    RowKind kind = kind_of_rows(grid->reading, grid->table);
    int names = columns_find(columns, COLUMN_NAME);
    Direction headed = names >= 0 ? direction_of_label(columns->headings[names]) : DIRECTION_UNKNOWN;
    g_autofree char *headings = g_strjoinv("|", columns->headings);
    grid->common.direction = headed ? headed : grid->common.direction;
    grid->common.shape = g_str_hash(headings) | 1;
    grid->common.likely = speaks_of_benchmarks(grid);
    if (grid->reading->layout == LAYOUT_BENCHER) {
        read_bencher(grid);
        return;
    }
    columns_choose(&grid->columns, grid->table, grid->reading->options);
    const Figure whole = grid->common;
    for (guint row = columns->first_row; row < grid->table->rows->len; row++) {
        if (columns_is_title(grid->table, row, columns->width))
            read_title(grid, table_cell(grid->table, row, 0).text, &whole);
        if (kind != ROW_BENCHMARK || !read_row(grid, row))
            set_aside(grid, row, kind);
    }
    learn_commits(grid);
}

void grid_read(Reading *reading, FigurePool *pool, const Table *table, const Figure *common) {
    Grid grid = {.reading = reading, .pool = pool, .table = table, .common = *common};
    grid.alerts = reading->layout == LAYOUT_ACTION && strstr(table->heading, "Performance Alert");
    if (columns_read(&grid.columns, table, reading->options))
        read_grid(&grid);
    columns_clear(&grid.columns);
    g_free(grid.last_name);
}

// The rows of a comment's tables.
#include "analysis/comment/commits.h"
#include "analysis/comment/name.h"
#include "analysis/comment/reading.h"
#include "analysis/error.h"
#include "analysis/text/pattern.h"

#include <math.h>
#include <string.h>

typedef struct {
    Reading *reading;
    const Table *table;
    Columns columns;
    const char *suite;
    Unit headed[2], around; // from each side's heading, and from the words before the table
    bool alerts;            // all its rows are
    const char *last_name;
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
        } else if (!name_read_params(text, params)) {
            g_string_append_printf(name, " [%s]", text);
        }
    }
}

static Benchmark *read_benchmark(Grid *grid, guint row) {
    const char *text = text_at(grid, row, COLUMN_NAME), *class = text_at(grid, row, COLUMN_CLASS);
    bool has_params =
        columns_find(&grid->columns, COLUMN_PARAM) >= 0 || columns_find(&grid->columns, COLUMN_PARAMS) >= 0;
    grid->last_name = *text || !has_params ? text : grid->last_name; // a name may be given once for all its values
    g_autoptr(Benchmark) named = name_read(grid->last_name);
    if (!named)
        return NULL;
    g_autoptr(GString) name = g_string_new(named->name);
    if (pattern_matches(PATTERN("^[\\w$.]++$"), class) && !strchr(named->name, '.'))
        g_string_printf(name, "%s.%s", class, named->name);
    read_params(grid, row, name, named->params);
    JmhMode mode = jmh_mode_parse(text_at(grid, row, COLUMN_MODE));
    return benchmark_new(name->str, mode ? mode : named->mode, named->params);
}

static Unit unit_by_direction(Direction direction) {
    UnitKind kind = direction == DIRECTION_HIGHER_IS_BETTER  ? UNIT_RATE
                    : direction == DIRECTION_LOWER_IS_BETTER ? UNIT_TIME
                                                             : UNIT_NONE;
    return (Unit){kind, 1, JMH_MODE_UNKNOWN};
}

static Unit unit_by_words(const char *text) {
    Direction direction = direction_stated(text);
    Unit unit = direction ? unit_by_direction(direction) : unit_find(text);
    if (unit.kind)
        return unit;
    bool rate = pattern_matches(PATTERN("\\b(throughput|thrpt)\\b"), text);
    if (rate == pattern_matches(PATTERN("\\b(latency|avgt|time|duration)\\b"), text))
        return unit;
    return unit_by_direction(rate ? DIRECTION_HIGHER_IS_BETTER : DIRECTION_LOWER_IS_BETTER);
}

// From the nearest place that tells: the cell, its heading, the row, the other side, the setting, the words around.
static void settle_units(const Grid *grid, guint row, Entry *entry) {
    Value *values = entry->values;
    for (int side = 0; side < 2; side++) {
        if (!values[side].unit.kind)
            values[side].unit = grid->headed[side];
        if (!values[side].unit.kind)
            values[side].unit = unit_find(text_at(grid, row, COLUMN_UNIT));
    }
    if (values[0].unit.kind || values[1].unit.kind) {
        int known = values[0].unit.kind ? 0 : 1;
        values[!known].unit = values[!known].unit.kind ? values[!known].unit : values[known].unit;
        return;
    }
    JmhMode mode = entry->benchmark->mode;
    Unit unit = unit_by_direction(!mode                         ? grid->reading->options->direction
                                  : mode == JMH_MODE_THROUGHPUT ? DIRECTION_HIGHER_IS_BETTER
                                                                : DIRECTION_LOWER_IS_BETTER);
    values[0].unit = values[1].unit = unit.kind ? unit : grid->around;
}

// Takes over the benchmark.
static void add_entry(const Grid *grid, guint row, Entry entry) {
    Reading *reading = grid->reading;
    settle_units(grid, row, &entry);
    UnitKind kind = entry.values[SIDE_BASE].unit.kind;
    bool compared = isfinite(entry.values[SIDE_BASE].number) && isfinite(entry.values[SIDE_HEAD].number);
    if (!kind && compared)
        reading_doubt(reading, g_error_new(ANALYSIS_ERROR, ANALYSIS_ERROR_AMBIGUOUS,
                                           "no unit tells whether higher or lower is better for `%s`; set "
                                           "`comment.direction` to higher-is-better or lower-is-better",
                                           entry.benchmark->name));
    if (!kind || kind == UNIT_OTHER || entry.values[SIDE_HEAD].unit.kind == UNIT_OTHER) {
        entry_clear(&entry);
        return;
    }
    if (!entry.benchmark->mode)
        entry.benchmark->mode = entry.values[SIDE_HEAD].unit.mode;
    const char *suite = text_at(grid, row, COLUMN_SUITE);
    entry.suite = *suite ? suite : grid->suite;
    entry.full_name = name_in_link(table_cell(grid->table, row, columns_find(&grid->columns, COLUMN_NAME)).link);
    g_array_append_val(reading->entries, entry);
}

static void read_row(Grid *grid, guint row) {
    const Columns *columns = &grid->columns;
    const char *texts[2] = {table_cell(grid->table, row, columns->value[SIDE_BASE]).text,
                            table_cell(grid->table, row, columns->value[SIDE_HEAD]).text};
    g_autofree char *after = pattern_group(PATTERN("(?:→|->|=>|⇒|➡)(.*)"), texts[SIDE_HEAD]);
    if (columns->value[SIDE_BASE] == columns->value[SIDE_HEAD])
        texts[SIDE_HEAD] = after ? after : "";
    g_autoptr(Benchmark) benchmark = read_benchmark(grid, row);
    bool title = !*texts[0] ? !*texts[1] : g_str_equal(texts[0], text_at(grid, row, COLUMN_NAME));
    if (!benchmark || title || g_str_equal(texts[0], columns->headings[columns->value[0]]))
        return;
    Entry entry = {.mark = mark_of(grid, row, 0, columns->width)};
    for (int side = 0; side < 2; side++) {
        Value *value = &entry.values[side];
        *value = value_read(texts[side], columns->mark);
        if (isnan(value->number) && !value_is_absent(texts[side])) {
            reading_warn(grid->reading, "the row of `%s` is left out: `%s` is not a figure", benchmark->name,
                         texts[side]);
            return;
        }
        if (columns->error[side] >= 0)
            value->error =
                value_read_error(table_cell(grid->table, row, columns->error[side]).text, value, columns->mark);
    }
    entry.benchmark = g_steal_pointer(&benchmark);
    add_entry(grid, row, entry);
}

static void read_sided(Grid *grid) {
    const Columns *columns = &grid->columns;
    const char *nearby[] = {columns->headings[columns->value[SIDE_BASE]], columns->headings[columns->value[SIDE_HEAD]],
                            columns->headings[columns_find(columns, COLUMN_NAME)], grid->table->intro,
                            grid->table->heading};
    for (int side = 0; side < 2; side++)
        grid->headed[side] = unit_find(nearby[side]);
    for (size_t i = 0; i < G_N_ELEMENTS(nearby) && !grid->around.kind; i++)
        grid->around = unit_by_words(nearby[i]);
    if (!grid->around.kind)
        grid->around = unit_by_direction(grid->reading->stated);
    grid->around.mode = JMH_MODE_UNKNOWN;
    for (guint row = columns->first_row; row < grid->table->rows->len; row++)
        read_row(grid, row);
    commits_from_headings(grid->reading->comment, nearby[SIDE_BASE], nearby[SIDE_HEAD]);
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
    // Each measure has a column of links, with its alert, before its results.
    Entry entry = {.values = {base, head}, .mark = mark_of(grid, row, column - 1, column + 1)};
    if (isfinite(head.number) && (entry.benchmark = read_benchmark(grid, row)))
        add_entry(grid, row, entry);
}

static void read_bencher(Grid *grid) {
    for (int i = 1; i < grid->columns.width; i++) {
        const char *heading = grid->columns.headings[i];
        if (!pattern_matches(PATTERN("\\b(Results?|Value)\\b"), heading))
            continue;
        grid->headed[0] = grid->headed[1] = unit_find(heading);
        grid->around = unit_by_words(grid->columns.headings[i - 1]);
        for (guint row = grid->columns.first_row; row < grid->table->rows->len; row++)
            read_bencher_cell(grid, row, i);
    }
}

// Tables of coverage, sizes and settings also have a before and an after.
static bool speaks_of_benchmarks(const Grid *grid) {
    const GRegex *words = PATTERN("bench|\\bJMH\\b|\\bperf(ormance)?\\b");
    const CommentOptions *options = grid->reading->options;
    return pattern_matches(words, grid->columns.headings[columns_find(&grid->columns, COLUMN_NAME)]) ||
           pattern_matches(words, grid->table->heading) || pattern_matches(words, grid->table->intro) ||
           pattern_matches(PATTERN("bench|^[\\w$]++\\.[\\w$.]++$"),
                           text_at(grid, grid->columns.first_row, COLUMN_NAME)) ||
           options->base_column || options->head_column;
}

static void read_grid(Grid *grid) {
    Reading *reading = grid->reading;
    GError *doubt = NULL;
    bool had_doubt = reading->doubt != NULL;
    if (reading->layout == LAYOUT_BENCHER)
        read_bencher(grid);
    else if (columns_choose(&grid->columns, grid->table, reading->options, &doubt))
        read_sided(grid);
    if (doubt)
        reading_doubt(reading, doubt);
    if (!had_doubt && !speaks_of_benchmarks(grid))
        g_clear_error(&reading->doubt);
}

// In the LDBC layout the other sections restate the rows, or time something else.
static const char *suite_of(const Reading *reading, const Table *table, bool *wanted) {
    g_autofree char *name = pattern_replace(PATTERN("\\h++Results\\b.*|:$"), table->heading, "");
    *wanted = reading->layout != LAYOUT_LDBC || !pattern_matches(PATTERN("Scalability|Load Time"), table->heading);
    bool named = reading->layout == LAYOUT_TABLE ||
                 (reading->layout == LAYOUT_LDBC && pattern_matches(PATTERN("\\bResults\\b"), table->heading));
    return named && *name ? g_string_chunk_insert_const(reading->page->texts, name) : NULL;
}

// A title over the only table is not the name of a suite.
static void forget_lone_suite(Reading *reading, const char *suite) {
    for (guint i = 0; i < reading->entries->len; i++)
        if (g_array_index(reading->entries, Entry, i).suite != suite)
            return;
    for (guint i = 0; i < reading->entries->len; i++)
        g_array_index(reading->entries, Entry, i).suite = NULL;
}

void reading_add_tables(Reading *reading) {
    const char *last_suite = NULL;
    for (guint i = 0; i < reading->page->tables->len; i++) {
        const Table *table = reading->page->tables->pdata[i];
        if (table->rows->len < 2)
            continue;
        bool wanted = false;
        Grid grid = {.reading = reading, .table = table, .suite = suite_of(reading, table, &wanted), .last_name = ""};
        grid.alerts = reading->layout == LAYOUT_ACTION && strstr(table->heading, "Performance Alert");
        guint before = reading->entries->len;
        if (wanted && columns_read(&grid.columns, table))
            read_grid(&grid);
        columns_clear(&grid.columns);
        last_suite = reading->entries->len > before ? grid.suite : last_suite;
    }
    if (reading->layout != LAYOUT_LDBC)
        forget_lone_suite(reading, last_suite);
}

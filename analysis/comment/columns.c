#include "analysis/comment/columns.h"

#include "analysis/text/pattern.h"

#include <math.h>
#include <string.h>

#define SAMPLED_ROWS 50
#define SET 100 // what a setting adds to a column's merit, so that it outranks any guess

static ColumnRole role_by_heading(const char *heading) {
    const struct {
        const GRegex *pattern;
        ColumnRole role;
    } rules[] = {
        {PATTERN("^(benchmarks?|bench|tests?|methods?|functions?|cases?|scenarios?|query|operations?|workloads?|name)"
                 "([ _]?(name|suite|case|method|id))?\\h*+(\\(.*\\))?\\W*+$"),
         COLUMN_NAME},
        {PATTERN("^((benchmark|test) )?class( name)?$"), COLUMN_CLASS},
        {PATTERN("^(suite|group|category)$"), COLUMN_SUITE},
        {PATTERN("^((benchmark|JMH) )?mode$"), COLUMN_MODE},
        {PATTERN("^(\\pL++ |score|measure)?(units?|\\(units\\))$"), COLUMN_UNIT},
        {PATTERN("^(param(eter)?s?|args|arguments|config)$"), COLUMN_PARAMS},
        {PATTERN("^Param[:_ ]|^\\([\\w$]++\\)$"), COLUMN_PARAM},
        {PATTERN("^[^(]*(?<![a-z])(?<![±" TEXT_LOST
                 "] )(err(or)?s?|std\\.? ?dev|std|sd|σ|CI|margin)(?![a-z])|(^|\\h)(" PLUS_MINUS
                 "|\\+/-)\\h?%?$|^" PLUS_MINUS),
         COLUMN_ERROR},
        {PATTERN(
             "^[^(]*([Δ∆%÷]|(?<![a-z])(delta|diff|difference|(?<!this |with |without |the )changes?|ratio|speed-?up|"
             "slowdown|vs|efficiency|improvement|regression|gain|factor|threshold|boundary|p-value)(?![a-z]))"),
         COLUMN_CHANGE},
        {PATTERN_WORDS("cnt|count|samples|iterations|threads|forks|runs|rounds|^n$|^#$"), COLUMN_COUNT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (pattern_matches(rules[i].pattern, heading))
            return rules[i].role;
    return COLUMN_OTHER;
}

typedef struct {
    guint numbers, words, arrows, signs;
    guint kinds[UNIT_OTHER + 1];
} Survey;

const char *columns_figure_after_name(const char *text) {
    g_autofree char *name = pattern_group(
        PATTERN(
            "^(\\W*+\\pL.*?(?::|\\h=)\\h++|\\pL[\\w$]*+\\.[\\w$.]++\\h++(?:\\p{Pd}\\h++)?)\\d[\\d.,]*+(?:\\h|$|\\pL)"),
        text);
    return name ? text + strlen(name) : NULL;
}

static Survey survey(const Columns *columns, const Table *table, int column) {
    Survey found = {0};
    Unit headed = unit_in_heading(columns->headings[column]);
    for (guint row = columns->first_row; row < table->rows->len && found.numbers + found.words < SAMPLED_ROWS; row++) {
        const char *text = table_cell(table, row, column).text;
        if (!*text)
            continue;
        const char *figure = columns->named_cells ? columns_figure_after_name(text) : NULL;
        text = figure ? figure : text;
        Value value = value_read(text, columns->mark);
        if (isnan(value.number)) {
            found.words += !value_is_absent(text);
            continue;
        }
        Unit beside = unit_find(table_cell(table, row, columns_find(columns, COLUMN_UNIT)).text);
        found.numbers++;
        found.kinds[value.unit.kind ? value.unit.kind : headed.kind ? headed.kind : beside.kind]++;
        found.arrows += pattern_matches(PATTERN("(→|->|=>|⇒|➡)\\D{0,4}\\d"), text);
        found.signs += pattern_matches(PATTERN("^(\\+|" PLUS_MINUS ")"), text);
    }
    return found;
}

bool columns_is_title(const Table *table, guint row, int width) {
    const char *first = table_cell(table, row, 0).text;
    for (int i = 1; i < width; i++)
        if (*table_cell(table, row, i).text && !g_str_equal(table_cell(table, row, i).text, first))
            return false;
    return true;
}

static bool holds_units(const Table *table, guint row, int width) {
    bool units = false;
    for (int i = 0; i < width; i++) {
        const char *text = table_cell(table, row, i).text;
        if (i == 0 ? *text && !pattern_matches(PATTERN("^\\W*+units?\\W*+$"), text)
                   : strpbrk(text, "0123456789") != NULL)
            return false;
        units |= unit_find(text).kind != UNIT_NONE;
    }
    return units;
}

static void read_headings(Columns *columns, const Table *table) {
    guint top = 0;
    while (top + 1 < table->rows->len && columns_is_title(table, top, columns->width))
        top++;
    columns->first_row = CLAMP(table->header_rows, top + 1, top + 3);
    columns->first_row +=
        columns->first_row < table->rows->len && holds_units(table, columns->first_row, columns->width);
    columns->headings = g_new0(char *, columns->width + 1);
    for (int i = 0; i < columns->width; i++) {
        GString *heading = g_string_new(NULL);
        for (guint row = top; row < columns->first_row; row++) {
            const char *text = table_cell(table, row, i).text;
            if (!g_str_has_suffix(heading->str, text))
                g_string_append_printf(heading, "%s%s", heading->len > 0 ? " " : "", text);
        }
        columns->headings[i] = g_string_free(heading, FALSE);
        columns->roles[i] = role_by_heading(columns->headings[i]);
    }
}

int columns_find(const Columns *columns, ColumnRole role) {
    for (int i = 0; i < columns->width; i++)
        if (columns->roles[i] == role)
            return i;
    return -1;
}

// "Benchmark | Method" holds a class and its method. With no such heading, the first column of words has the names.
static void settle_names(Columns *columns, const Table *table) {
    int first = columns_find(columns, COLUMN_NAME);
    if (first >= 0 && first + 1 < columns->width && columns->roles[first + 1] == COLUMN_NAME)
        columns->roles[first] = COLUMN_CLASS;
    for (int i = 0; first < 0 && i < columns->width && columns->roles[i] != COLUMN_VALUE; i++) {
        bool unclaimed = columns->roles[i] == COLUMN_OTHER || columns->roles[i] == COLUMN_CLASS;
        if (unclaimed && !pattern_matches(PATTERN_WORDS("status|verdict"), columns->headings[i]) &&
            pattern_matches(PATTERN("^[^:]*[a-z]"), table_cell(table, columns->first_row, i).text))
            columns->roles[first = i] = COLUMN_NAME;
    }
}

void columns_clear(Columns *columns) {
    g_clear_pointer(&columns->headings, g_strfreev);
}

// How likely a column is to hold the score: 0 if it cannot.
static int rank(const Columns *columns, const Table *table, int column) {
    const char *heading = columns->headings[column];
    Survey found = survey(columns, table, column);
    bool speeds = found.kinds[UNIT_TIME] + found.kinds[UNIT_RATE] > 0;
    if ((!speeds && found.kinds[UNIT_OTHER] > 0) ||
        (!speeds && pattern_matches(PATTERN_WORDS("alloc\\w*|mem\\w*|gc"), heading)))
        return 0;
    if (pattern_matches(PATTERN("(?<![a-z])(min|max|p\\d[\\d.]*+|alloc\\w*+|gc)(?![a-z)])"), heading))
        return 1;
    return 2 + 2 * speeds + pattern_matches(PATTERN_WORDS("score|mean|avg|average"), heading);
}

static int error_of(const Columns *columns, const Score *score, const CommentOptions *options) {
    int found = -1;
    for (int i = 0; i < columns->width; i++) {
        if (columns->roles[i] != COLUMN_ERROR)
            continue;
        CommentSide named = side_named(columns->headings[i], options);
        if (i == score->column + 1 && (named == score->side || named == SIDE_NONE))
            return i;
        if (found < 0 && named == score->side && (named != SIDE_NONE || columns->score_count == 1))
            found = i;
    }
    return found;
}

// Plain columns between the names and the figures are parameters, as in JMH's own table.
static void find_params(Columns *columns, const CommentOptions *options) {
    for (int i = columns_find(columns, COLUMN_NAME) + 1; i > 0 && i < columns->scores[0].column; i++) {
        const char *heading = columns->headings[i];
        bool plain = columns->roles[i] == COLUMN_OTHER || columns->roles[i] == COLUMN_VALUE;
        if (plain && pattern_matches(PATTERN("^[a-z_][\\w$]*+$"), heading) && !unit_find(heading).kind &&
            side_mentioned(heading, options) == SIDE_NONE &&
            !pattern_matches(PATTERN_WORDS("status|verdict|result|metric|measure|description|notes?|view|link|jdk|jvm|"
                                           "java|os|platform|module"),
                             heading))
            columns->roles[i] = COLUMN_PARAM;
    }
}

static void find_mark(Columns *columns, const Table *table) {
    unsigned seen = 0;
    for (guint row = columns->first_row; row < table->rows->len; row++)
        for (int i = 0; i < columns->width; i++)
            if (columns->roles[i] == COLUMN_VALUE || columns->roles[i] == COLUMN_CHANGE)
                seen |= value_mark(table_cell(table, row, i).text);
    columns->mark = seen == DECIMAL_COMMA ? DECIMAL_COMMA : DECIMAL_POINT;
}

static void find_values(Columns *columns, const Table *table) {
    for (int i = 0; i < columns->width; i++) {
        if (columns->roles[i] != COLUMN_OTHER && columns->roles[i] != COLUMN_CHANGE)
            continue;
        Survey found = survey(columns, table, i);
        bool figures = found.numbers > 0 && found.numbers >= found.words && found.signs * 2 <= found.numbers;
        if (found.arrows > 0 || (figures && columns->roles[i] == COLUMN_OTHER))
            columns->roles[i] = COLUMN_VALUE;
    }
}

static bool holds_sides(const Columns *columns, const Table *table, int column, const CommentOptions *options) {
    if (pattern_matches(PATTERN("^(version|branch|commit|revision|build|side)$"), columns->headings[column]))
        return true;
    unsigned seen = 0;
    for (guint row = columns->first_row; row < MIN(table->rows->len, SAMPLED_ROWS); row++)
        seen |= 1U << side_named(table_cell(table, row, column).text, options);
    return columns->roles[column] == COLUMN_OTHER && __builtin_popcount(seen & ~(1U << SIDE_NONE)) >= 2;
}

// Unless the columns of figures name the sides, a column of words may.
static void find_side_column(Columns *columns, const Table *table, const CommentOptions *options) {
    for (int i = 0; i < columns->width; i++)
        if (columns->roles[i] == COLUMN_VALUE && side_named(columns->headings[i], options) != SIDE_NONE)
            return;
    for (int i = 0; i < columns->width; i++) {
        bool plain = columns->roles[i] == COLUMN_OTHER || columns->roles[i] == COLUMN_VALUE;
        if (plain && holds_sides(columns, table, i, options)) {
            columns->roles[i] = COLUMN_SIDE;
            return;
        }
    }
}

// 0 for a column that holds no score. `side` gets whose it is.
static int merit_of(const Columns *columns, const Table *table, int column, const CommentOptions *options,
                    CommentSide *side) {
    const char *heading = columns->headings[column];
    *side = side_named(heading, options);
    bool set = side_set(heading, options) != SIDE_NONE;
    bool exact = set && !g_ascii_strcasecmp(heading, *side == SIDE_BASE ? options->base_column : options->head_column);
    // A side's column holds no figure when all the benchmarks are new.
    if (columns->roles[column] == COLUMN_OTHER && *side != SIDE_NONE && !survey(columns, table, column).words)
        return 1 + SET * (set + exact);
    return columns->roles[column] == COLUMN_VALUE || exact ? rank(columns, table, column) + SET * (set + exact) : 0;
}

// "PR → main"
static bool points_backwards(const char *heading, const CommentOptions *options) {
    g_auto(GStrv) ends = pattern_groups(PATTERN("^(.*?)(?:→|->|=>|⇒|➡)(.*)"), heading);
    return ends && side_named(ends[1], options) == SIDE_HEAD && side_named(ends[2], options) == SIDE_BASE;
}

// Each side's likeliest columns. Those that name no side count only where a side is missing, and if they are as likely.
static void find_scores(Columns *columns, const Table *table, const CommentOptions *options) {
    int merits[PAGE_MAX_COLUMNS], best[SIDE_NONE + 1] = {0}, arrow = -1;
    CommentSide sides[PAGE_MAX_COLUMNS];
    for (int i = 0; i < columns->width; i++) {
        merits[i] = merit_of(columns, table, i, options, &sides[i]);
        if (merits[i] > 0 && survey(columns, table, i).arrows > 0) {
            arrow = arrow < 0 ? i : arrow;
            merits[i] = 0;
        }
        best[sides[i]] = MAX(best[sides[i]], merits[i]);
    }
    int named = !!best[SIDE_BASE] + !!best[SIDE_HEAD] + !!best[SIDE_CURRENT];
    if (named < 2 && arrow >= 0) {
        bool backwards = points_backwards(columns->headings[arrow], options);
        columns->scores[columns->score_count++] = (Score){arrow, -1, SIDE_BASE, backwards};
        columns->scores[columns->score_count++] = (Score){arrow, -1, SIDE_HEAD, !backwards};
        return;
    }
    int likeliest = MAX(MAX(best[SIDE_BASE], best[SIDE_HEAD]), best[SIDE_CURRENT]) % SET;
    bool nameless = named == 0 || (named == 1 && best[SIDE_NONE] / 2 >= likeliest / 2);
    for (int i = 0; i < columns->width; i++)
        if (merits[i] > 0 && merits[i] == best[sides[i]] && (sides[i] != SIDE_NONE || nameless))
            columns->scores[columns->score_count++] = (Score){i, -1, sides[i], false};
    for (guint i = 0; i < columns->score_count; i++)
        columns->scores[i].error = error_of(columns, &columns->scores[i], options);
}

bool columns_read(Columns *columns, const Table *table, const CommentOptions *options) {
    *columns = (Columns){.width = table_width(table)};
    if (table->rows->len < 2 || columns->width < 2)
        return false;
    read_headings(columns, table);
    if (columns->first_row >= table->rows->len)
        return false;
    columns->named_cells = columns_figure_after_name(table_cell(table, columns->first_row, 0).text) &&
                           columns_figure_after_name(table_cell(table, columns->first_row, 1).text);
    find_values(columns, table);
    find_side_column(columns, table, options);
    settle_names(columns, table);
    return true;
}

void columns_choose(Columns *columns, const Table *table, const CommentOptions *options) {
    find_mark(columns, table);
    find_scores(columns, table, options);
    if (columns->score_count > 0)
        find_params(columns, options);
}

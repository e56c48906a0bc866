// Which of a table's columns hold what, by their headings and their contents.
#pragma once

#include "analysis/comment/page.h"
#include "analysis/comment/sides.h"
#include "analysis/comment/value.h"

typedef enum {
    COLUMN_OTHER,
    COLUMN_NAME,
    COLUMN_CLASS,
    COLUMN_SUITE,
    COLUMN_SIDE, // says whose each row is
    COLUMN_MODE,
    COLUMN_UNIT,
    COLUMN_PARAM,  // one parameter, which the heading names
    COLUMN_PARAMS, // "size=64, kind=flat"
    COLUMN_ERROR,
    COLUMN_CHANGE,
    COLUMN_COUNT, // of samples, threads and the like
    COLUMN_VALUE,
} ColumnRole;

// A column of scores. One that holds both sides, as "10 ms → 12 ms", counts as two.
typedef struct {
    int column;
    int error; // its column, or -1
    CommentSide side;
    bool after_arrow;
} Score;

typedef struct {
    GStrv headings;
    ColumnRole roles[PAGE_MAX_COLUMNS];
    int width;
    guint first_row;
    DecimalMark mark;
    Score scores[PAGE_MAX_COLUMNS + 1];
    guint score_count; // 0 if no column holds times or rates, nor figures that might be
    bool named_cells;  // "pack: 12 ms"
} Columns;

// False if the table has no rows.
bool columns_read(Columns *columns, const Table *table, const CommentOptions *options);
void columns_clear(Columns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

// Sets the scores, and takes plain columns before them for parameters.
void columns_choose(Columns *columns, const Table *table, const CommentOptions *options);

// A row whose cells all say the same, or that has only one, is a title.
bool columns_is_title(const Table *table, guint row, int width);

// -1 if there is none.
int columns_find(const Columns *columns, ColumnRole role);

// The figure of a cell such as "pack: 12 ms" or "Bench.pack 12 ms"; or NULL.
const char *columns_figure_after_name(const char *text);

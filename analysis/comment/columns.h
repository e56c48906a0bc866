// Which of a table's columns hold what, by their headings and their contents.
#pragma once

#include "analysis/comment/page.h"
#include "analysis/comment/value.h"

typedef enum { SIDE_BASE, SIDE_HEAD, SIDE_NONE } CommentSide;

// The side that a heading or a label names: by the settings, else by the usual words. In prose, words such as "new"
// and "with" count only when they nearly stand alone.
CommentSide side_named(const char *text, const CommentOptions *options);

typedef enum {
    COLUMN_OTHER,
    COLUMN_NAME,
    COLUMN_CLASS,
    COLUMN_SUITE,
    COLUMN_MODE,
    COLUMN_UNIT,
    COLUMN_PARAM,  // one parameter, which the heading names
    COLUMN_PARAMS, // "size=64, kind=flat"
    COLUMN_ERROR,
    COLUMN_CHANGE,
    COLUMN_COUNT, // of samples, threads and the like
    COLUMN_VALUE,
} ColumnRole;

// A column's index is -1 if there is none.
typedef struct {
    GStrv headings;
    ColumnRole roles[PAGE_MAX_COLUMNS];
    int width;
    guint first_row;
    DecimalMark mark;
    int value[2], error[2]; // by side; one column may hold both values, as "10 ms → 12 ms"
} Columns;

// Reads the headings. False if the table has no names, or no rows.
bool columns_read(Columns *columns, const Table *table);
void columns_clear(Columns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

int columns_find(const Columns *columns, ColumnRole role);

// Sets `value` and `error`. False if the table compares no speeds; then ANALYSIS_ERROR_AMBIGUOUS is set if it may.
bool columns_choose(Columns *columns, const Table *table, const CommentOptions *options, GError **err);

// A comment as its reader sees it: headings, prose and tables, whether they were written in Markdown or in HTML.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { PAGE_MAX_COLUMNS = 256, PAGE_MAX_CELLS = 500000 };

// All texts are without markup, with single blanks, and belong to the page.
typedef struct {
    const char *text;
    const char *link; // the first in the cell, or NULL
} Cell;

typedef struct {
    const char *heading; // the last heading or <summary> before it, or ""
    const char *intro;   // the last line between that and the table, or ""
    GPtrArray *rows;     // GArray of Cell, none of them blank; a cell that spans is repeated
    guint header_rows;   // how many of the first rows were marked as headings
    const char *pasted;  // JMH's own text, with its spacing; such a table has no rows. Else NULL
    const char *column;  // the heading over it, if it was pasted into a cell of another table; else NULL
    guint lines_before;
} Table;

// A heading's level is 1 to 6.
enum { LEVEL_PROSE = 0, LEVEL_SUMMARY = 7, LEVEL_DETAILS_END };

typedef struct {
    const char *text;
    int level;
} Line;

typedef struct {
    GArray *lines;     // Line: all that is outside tables
    GString *prose;    // the same as one text
    GPtrArray *tables; // Table
    GStringChunk *texts;
} Page;

void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

// Blank for a column that the row lacks, or a negative one.
Cell table_cell(const Table *table, guint row, int column);
int table_width(const Table *table);

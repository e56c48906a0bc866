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
    const char *intro;   // the last paragraph between that and the table, or ""
    GPtrArray *rows;     // GArray of Cell, none of them blank; a cell that spans is repeated
    guint header_rows;   // how many of the first rows were marked as headings
} Table;

typedef struct {
    GString *prose;    // all that is outside tables, a line for each paragraph or heading
    GPtrArray *tables; // Table
    GStringChunk *texts;
} Page;

// `text` is valid UTF-8. Fails with ANALYSIS_ERROR_LIMIT.
Page *page_read(const char *text, GError **err);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

// Blank for a column that the row lacks, or a negative one.
Cell table_cell(const Table *table, guint row, int column);
int table_width(const Table *table);

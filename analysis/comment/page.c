#include "analysis/comment/page.h"

void page_free(Page *page) {
    if (!page)
        return;
    g_array_unref(page->lines);
    g_string_free(page->prose, TRUE);
    g_ptr_array_unref(page->tables);
    g_string_chunk_free(page->texts);
    g_free(page);
}

Cell table_cell(const Table *table, guint row, int column) {
    const GArray *cells = table->rows->pdata[row];
    return column >= 0 && (guint)column < cells->len ? g_array_index(cells, Cell, column) : (Cell){"", NULL};
}

int table_width(const Table *table) {
    guint width = 0;
    for (guint i = 0; i < table->rows->len; i++)
        width = MAX(width, ((GArray *)table->rows->pdata[i])->len);
    return (int)width;
}

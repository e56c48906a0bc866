#include "analysis/comment/builder.h"

#include "analysis/text/text.h"

#include <string.h>

// Longer texts are cut: no name or figure is this long, and spans and headings would multiply them.
#define MAX_TEXT 2000

struct Builder {
    Page *page;
    GString *text;
    const char *heading, *intro;
    int level; // of the text so far
    bool full;
    size_t cells;

    Table *table;
    GArray *row;
    bool in_cell, only_headers;
    const char *link;
    guint columns, rows;
    struct {
        Cell cell;
        guint rows;
    } above[PAGE_MAX_COLUMNS]; // cells that reach down into the next rows
};

static void table_free(void *data) {
    g_ptr_array_unref(((Table *)data)->rows);
    g_free(data);
}

Builder *builder_new(void) {
    Builder *builder = g_new0(Builder, 1);
    builder->page = g_new(Page, 1);
    *builder->page = (Page){g_array_new(FALSE, FALSE, sizeof(Line)), g_string_new(NULL),
                            g_ptr_array_new_with_free_func(table_free), g_string_chunk_new(4096)};
    builder->text = g_string_new(NULL);
    builder->heading = builder->intro = "";
    return builder;
}

void builder_text(Builder *builder, const char *text, size_t size) {
    GString *out = builder->text;
    for (size_t i = 0; i < size; i++) {
        bool unbreakable = text[i] == '\xC2' && i + 1 < size && text[i + 1] == '\xA0';
        i += unbreakable;
        if (!unbreakable && !g_ascii_isspace(text[i]))
            g_string_append_c(out, text[i]);
        else if (out->len > 0 && out->str[out->len - 1] != ' ')
            g_string_append_c(out, ' ');
    }
}

static const char *keep(Builder *builder, const char *text, size_t size) {
    g_autofree char *valid = text_strip(g_utf8_make_valid(text, (gssize)MIN(size, MAX_TEXT)));
    return g_string_chunk_insert(builder->page->texts, valid);
}

static const char *take_text(Builder *builder) {
    const char *text = keep(builder, builder->text->str, builder->text->len);
    g_string_truncate(builder->text, 0);
    return text;
}

static void end_paragraph(Builder *builder) {
    const char *text = builder->text->len > 0 ? take_text(builder) : "";
    if (*text) {
        g_string_append_printf(builder->page->prose, "%s\n", text);
        g_array_append_val(builder->page->lines, ((Line){text, builder->level}));
        builder->heading = builder->level ? text : builder->heading;
        builder->intro = builder->level ? "" : text;
    }
    builder->level = LEVEL_PROSE;
}

static void add_cell(Builder *builder, Cell cell) {
    builder->full |= builder->row->len == PAGE_MAX_COLUMNS || ++builder->cells > PAGE_MAX_CELLS;
    if (!builder->full)
        g_array_append_val(builder->row, cell);
}

static void add_cells_from_above(Builder *builder) {
    for (guint i = builder->row->len; i < PAGE_MAX_COLUMNS && builder->above[i].rows > 0; i++) {
        builder->above[i].rows--;
        add_cell(builder, builder->above[i].cell);
    }
}

static void end_cell(Builder *builder) {
    if (!builder->in_cell)
        return;
    Cell cell = {take_text(builder), builder->link};
    add_cells_from_above(builder);
    for (guint i = 0; i < builder->columns && !builder->full; i++) {
        add_cell(builder, cell);
        if (builder->full)
            break;
        builder->above[builder->row->len - 1].cell = cell;
        builder->above[builder->row->len - 1].rows = builder->rows - 1;
    }
    builder->in_cell = false;
}

static void end_row(Builder *builder) {
    end_cell(builder);
    g_autoptr(GArray) row = builder->row;
    if (!row)
        return;
    add_cells_from_above(builder);
    builder->row = NULL;
    bool blank = true;
    for (guint i = 0; i < row->len; i++)
        blank &= !*g_array_index(row, Cell, i).text;
    if (blank)
        return;
    Table *table = builder->table;
    table->header_rows += builder->only_headers && table->header_rows == table->rows->len;
    g_ptr_array_add(table->rows, g_steal_pointer(&row));
}

static void end_table(Builder *builder) {
    end_row(builder);
    end_paragraph(builder);
    builder->table = NULL;
}

static Table *add_table(Builder *builder) {
    Table *table = g_new(Table, 1);
    *table = (Table){.heading = builder->heading,
                     .intro = builder->intro,
                     .rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     .lines_before = builder->page->lines->len};
    g_ptr_array_add(builder->page->tables, table);
    return table;
}

void builder_pasted(Builder *builder, const char *text) {
    if (!builder->in_cell)
        end_paragraph(builder);
    Table *table = add_table(builder);
    table->pasted = g_string_chunk_insert(builder->page->texts, text);
    if (builder->in_cell && builder->table->rows->len > 0)
        table->column = table_cell(builder->table, 0, (int)builder->row->len).text;
}

static void begin_table(Builder *builder) {
    end_table(builder);
    builder->table = add_table(builder);
    memset(builder->above, 0, sizeof builder->above);
}

static void begin_cell(Builder *builder, bool header) {
    end_cell(builder);
    end_paragraph(builder);
    if (!builder->row) {
        builder->row = g_array_new(FALSE, FALSE, sizeof(Cell));
        builder->only_headers = true;
    }
    builder->only_headers &= header;
    builder->in_cell = true;
    builder->link = NULL;
    builder->columns = builder->rows = 1;
}

void builder_close(Builder *builder, Element element) {
    if (element == ELEMENT_TABLE)
        end_table(builder);
    else if (element == ELEMENT_ROW)
        end_row(builder);
    else if (element == ELEMENT_CELL || element == ELEMENT_HEADER_CELL)
        end_cell(builder);
    else if (element != ELEMENT_INLINE && (builder->in_cell || element == ELEMENT_BREAK))
        builder_text(builder, " ", 1);
    else if (element != ELEMENT_INLINE)
        end_paragraph(builder);
    if (element == ELEMENT_DETAILS && !builder->in_cell)
        g_array_append_val(builder->page->lines, ((Line){"", LEVEL_DETAILS_END}));
}

void builder_open(Builder *builder, Element element) {
    if (builder->full)
        return;
    if (element == ELEMENT_TABLE)
        begin_table(builder);
    else if (builder->table && (element == ELEMENT_CELL || element == ELEMENT_HEADER_CELL))
        begin_cell(builder, element == ELEMENT_HEADER_CELL);
    else
        builder_close(builder, element == ELEMENT_DETAILS ? ELEMENT_PARAGRAPH : element);
}

void builder_level(Builder *builder, int level) {
    builder->level = builder->in_cell ? LEVEL_PROSE : level;
}

void builder_link(Builder *builder, const char *url, size_t size) {
    if (builder->in_cell && !builder->link)
        builder->link = keep(builder, url, size);
}

void builder_span(Builder *builder, guint columns, guint rows) {
    builder->columns = CLAMP(columns, 1, PAGE_MAX_COLUMNS / 2);
    builder->rows = MAX(rows, 1);
}

bool builder_full(const Builder *builder) {
    return builder->full;
}

Page *builder_finish(Builder *builder) {
    end_table(builder);
    g_autoptr(Page) page = builder->page;
    bool full = builder->full;
    g_string_free(builder->text, TRUE);
    g_free(builder);
    return full ? NULL : g_steal_pointer(&page);
}

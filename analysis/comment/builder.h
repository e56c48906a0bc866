// Makes a Page from a flat stream of elements and text, which both Markdown and HTML are turned into.
#pragma once

#include "analysis/comment/page.h"

typedef enum {
    ELEMENT_INLINE,
    ELEMENT_BREAK,
    ELEMENT_PARAGRAPH,
    ELEMENT_HEADING,
    ELEMENT_DETAILS,
    ELEMENT_TABLE,
    ELEMENT_ROW,
    ELEMENT_CELL,
    ELEMENT_HEADER_CELL,
} Element;

typedef struct Builder Builder;

Builder *builder_new(void);

// Elements need not be closed, nor nest as they should.
void builder_open(Builder *builder, Element element);
void builder_close(Builder *builder, Element element);
void builder_text(Builder *builder, const char *text, size_t size);

// Of the heading that is open.
void builder_level(Builder *builder, int level);

// JMH's own table.
void builder_pasted(Builder *builder, const char *text);

// Of the cell that is open.
void builder_link(Builder *builder, const char *url, size_t size);
void builder_span(Builder *builder, guint columns, guint rows);

// Once past a limit, it ignores what it is given.
bool builder_full(const Builder *builder);

// Frees the builder. NULL if it is full.
Page *builder_finish(Builder *builder);

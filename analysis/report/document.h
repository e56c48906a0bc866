// A text document in the making: Markdown for GitHub, or lines for a terminal.
//
// Outside text gets in only through document_say and document_hunk, which make it harmless in that medium. All else
// takes Markup: what document_say returned, or a literal of ours.
#pragma once

#include "analysis/text/phrase.h"

typedef const char *Markup;

typedef enum { TONE_STRONG, TONE_FAINT, TONE_BAD, TONE_DOUBTFUL, TONE_GOOD } Tone;

typedef struct {
    const char *title;
    bool figures; // aligned to the right
} Column;

// `cells` holds Markup, row after row. No column is empty.
typedef struct {
    const Column *columns;
    size_t width, height;
    const Markup *cells;
} Table;

typedef struct Document Document;

typedef struct {
    void (*prose)(Document *, GString *to, const char *text);
    void (*name)(Document *, GString *to, const char *text);
    Markup (*stress)(Document *, Tone, Markup);
    Markup (*link)(Document *, Markup, const char *url);
    void (*heading)(Document *, int level, Markup);
    void (*paragraph)(Document *, Markup);
    void (*alert)(Document *, Markup);
    void (*item)(Document *, Markup); // the caller ends a list with document_gap
    void (*table)(Document *, const Table *);
    void (*hunk)(Document *, char **lines);
    void (*fold)(Document *, const char *title); // a literal; NULL ends the fold
} Medium;

struct Document {
    const Medium *medium;
    Pool *pool;
    GString *text;
    bool colour;
};

// A phrase as markup. NULL gives "".
Markup document_say(Document *doc, const char *text);

// These leave empty markup empty, and a NULL address unlinked.
Markup document_stress(Document *doc, Tone tone, Markup markup);
Markup document_link(Document *doc, Markup markup, const char *url);

// These write nothing for empty markup.
void document_paragraph(Document *doc, Markup markup);
void document_alert(Document *doc, Markup markup);
void document_item(Document *doc, Markup markup);

// Ends the text so far with one blank line.
void document_gap(Document *doc);

// `cells` holds Markup, row after row. Columns with nothing in them are left out, as is a table without rows.
void document_table(Document *doc, const Column *columns, size_t width, const GPtrArray *cells);

// Up to `limit` lines of a unified diff's hunk, around `line` of the new file.
void document_hunk(Document *doc, const char *hunk, gint64 line, size_t limit);

// The first `limit` lines of a unified diff.
void document_patch(Document *doc, const char *patch, size_t limit);

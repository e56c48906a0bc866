// What the parts of the summary share: where they write, and how much they say.
#pragma once

#include "analysis/report/document.h"
#include "analysis/report/outline.h"

// How much to say.
typedef struct {
    size_t verdicts;  // benchmarks named; the rest are counted
    bool table;       // else only the names, under each verdict
    size_t explained; // findings that get a section
    size_t evidenced; // sections that also get their evidence
    size_t methods;   // rows in a table of methods
    size_t items;     // entries in any other list
    size_t hunk_lines;
    bool brief;    // leaves out children, buckets and the steps' times
    bool abridged; // says that detail was dropped
} Detail;

typedef struct {
    Document *doc;
    Pool *pool;
    const Outline *outline;
    const Detail *detail;
} Writer;

// The sentences of a JSON array as list items, as many as the detail allows.
void writer_items(const Writer *w, const json_t *sentences);

// Says how many of `total` things the limit left out, if any.
void writer_rest(const Writer *w, size_t total, size_t limit);

// The file and line of a cause or a change, linked if their address is known.
Markup writer_place(const Writer *w, const json_t *located);

// The parts of the summary that explain: one finding's section, and the table of bytecode changes.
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

// Whether there is more to say about the finding than its row in the table does.
bool section_is_due(const Outline *outline, const Finding *finding);

void section_write(const Writer *w, const Finding *finding, bool with_evidence);
void section_write_bytecode(const Writer *w);

// The sentences of a JSON array as list items, as many as the detail allows.
void section_write_items(const Writer *w, const json_t *sentences);

// Says how many of `total` things the limit left out, if any.
void section_write_rest(const Writer *w, size_t total, size_t limit);

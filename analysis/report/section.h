// The parts of the summary that explain: one finding's section, and the table of bytecode changes.
#pragma once

#include "analysis/report/summary.h"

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

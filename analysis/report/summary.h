// The report as a document: verdicts first, then each finding's cause, proof and fix, then the review.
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

void summary_write(Document *doc, const Outline *outline, const Detail *detail);

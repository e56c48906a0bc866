// What the readers of the layouts share: the comment so far, and the rule that flags its rows.
#pragma once

#include "analysis/comment/columns.h"

typedef enum { LAYOUT_TABLE, LAYOUT_LDBC, LAYOUT_ACTION, LAYOUT_BENCHER, LAYOUT_CODSPEED, LAYOUT_PASTED } Layout;

typedef enum { MARK_NONE, MARK_REGRESSED, MARK_NOISY } Mark;

typedef struct {
    Benchmark *benchmark;
    char *full_name;
    const char *suite; // borrowed
    Value values[2];   // by side; their units tell the direction
    Mark mark;
} Entry;

typedef struct {
    Comment *comment;
    const CommentOptions *options;
    const Page *page;
    Layout layout;
    Direction stated; // by the comment's prose
    GArray *entries;  // Entry
    GError *doubt;    // the first ANALYSIS_ERROR_AMBIGUOUS
} Reading;

void entry_clear(Entry *entry);

void reading_warn(Reading *reading, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Takes over the error.
void reading_doubt(Reading *reading, GError *doubt);

// Turns the entries into the comment's rows, without repeats.
void reading_judge(Reading *reading);

// Each adds the entries that it finds: in the page's tables, or in JMH's own output pasted before and after.
void reading_add_tables(Reading *reading);
void reading_add_pasted(Reading *reading, const char *text);

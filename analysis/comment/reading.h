// What the readers of tables share: the figures so far, and the rules that pair them and flag the pairs.
#pragma once

#include "analysis/comment/sides.h"
#include "analysis/comment/value.h"

typedef enum { LAYOUT_TABLE, LAYOUT_LDBC, LAYOUT_ACTION, LAYOUT_BENCHER, LAYOUT_CODSPEED, LAYOUT_PASTED } Layout;

typedef enum { MARK_NONE, MARK_REGRESSED, MARK_NOISY } Mark;

// One score of a benchmark, and what its place says of it.
typedef struct {
    Value value;
    SideClues clues;
    Direction direction; // by the words around its table
    Mark mark;
    const char *suite; // borrowed
    guint shape;       // of its table's headings; 0 for JMH's own
    bool likely;       // its table speaks of benchmarks, unlike those of coverage or sizes
} Figure;

// A benchmark on both sides.
typedef struct {
    Benchmark *benchmark;
    char *full_name;
    Figure figures[2]; // by side
    bool unsided;      // either figure may be base's
    bool lone;         // its only figure has a table to itself, so the other was perhaps just not pasted
    const char *aside; // static; why a marked row is no comparison of speeds
    RowKind kind;      // of such a row
} Entry;

typedef struct {
    Comment *comment;
    const CommentOptions *options;
    Layout layout;
    GArray *entries; // Entry
} Reading;

void entry_clear(Entry *entry);

// The same text is given once.
void reading_warn(Reading *reading, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Turns the entries into the comment's rows, without repeats. Returns whether any of them compares speeds.
bool reading_judge(Reading *reading);

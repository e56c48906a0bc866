// The figures in a comparison's cells, and what their units say.
#pragma once

#include "analysis/comment/comparison.h"
#include "analysis/text/number.h"
#include "analysis/text/text.h"

#define PLUS_MINUS "(?:±|" TEXT_LOST "(?!\\pL))" // a pattern

typedef enum {
    UNIT_NONE,  // none given, or one that we do not know
    UNIT_TIME,  // lower is better
    UNIT_RATE,  // higher is better
    UNIT_OTHER, // says nothing of speed: bytes, a percentage, a ratio
} UnitKind;

typedef struct {
    UnitKind kind;
    double scale; // to seconds, or to so many a second
    JmhMode mode; // if the unit proves it
} Unit;

// The first unit in a cell: "ops/s", "± 2 ms", "microseconds (µs)".
Unit unit_find(const char *text);

// The same for a column's heading, "Base (ms/op)", where "10 s" is an amount and no unit.
Unit unit_in_heading(const char *text);

Unit unit_of_direction(Direction direction);

// What "higher is better" and its like say; unknown if the text says both.
Direction direction_stated(const char *text);

// That, or what a heading or a label says is measured: "Throughput", "Time (ms)".
Direction direction_of_label(const char *text);

// A sentence tells it only outright, or by beginning with what is measured. Its units say nothing.
Direction direction_of_sentence(const char *text);

typedef struct {
    double number; // NaN if the cell has none
    double error;  // as a fraction of the number; NaN if not given
    Unit unit;
} Value;

// "12,000", "1.2k ops/s", "150.5 ns/op (± 2)", "🔴 1m 30s (+5%)".
Value value_read(const char *text, DecimalMark mark);

// What the first number in a cell proves about the decimal mark.
DecimalMark value_mark(const char *text);

// A cell of an error column, "±1.0%" or "0.25", as a fraction of the value; NaN if it holds no number.
double value_read_error(const char *text, const Value *value, DecimalMark mark);

// Whether the cell says that there is no value: blank, a dash, "N/A", "new"...
bool value_is_absent(const char *text);

// A value that is no rate counts as a time.
double value_slowdown(const Value *base, const Value *head);
bool value_errors_overlap(const Value *base, const Value *head);

// What the stacks show inside an edited method: the path below one of its calls, and the lines of its samples.
#pragma once

#include "analysis/cause/comparison.h"

enum { HOT_PATH_DEPTH = 16 };

// A callee, and under it each time the callee that gains the most, while that holds much of the growth.
typedef struct {
    Growth cost; // of the first
    const Symbol *frames[HOT_PATH_DEPTH];
    guint length;
} HotPath;

// `callee` is called by the edited method, or by one that came with the edit.
HotPath hot_path_below(const CostTable *table, const Symbol *edited, const Symbol *callee);

// Whether the path starts with a call that the JVM links at run time, which has no name in the source.
bool hot_path_is_linked(const HotPath *path);

// Its start: "`String.matches`", or for a linked call "string concatenation".
const char *say_callee(const Comparison *comparison, const HotPath *path);

// "`String.matches` → `Pattern.compile`", without the frames that only hand a call on. NULL if no callee stands out.
const char *say_path(const Comparison *comparison, const HotPath *path);

// Where head's samples are in one method.
typedef struct {
    bool known;     // the profiles have lines
    double edited;  // the share of the samples in edited lines
    CodePlace line; // the edited line with the most; all zero if none has any
    double share;   // that line's
} HotLines;

// Of the samples in its calls to `callee`, or for NULL of its own.
HotLines hot_lines_of(const Comparison *comparison, const Symbol *method, const Symbol *callee);

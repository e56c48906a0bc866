// Between the lines of the source and the methods and units that were compiled from them.
#pragma once

#include "analysis/bytecode/differences.h"
#include "analysis/model/source_diff.h"

// Whether the hunk lies in the method, on either side.
bool hunk_touches(const Hunk *hunk, const CodeMethod *method);

// The files that a unit was made from: by their paths in the repository where the git diff has them, else as
// `org/example/Buf.java`. A dependency has none until it is opened. The caller frees the list.
GStrv unit_source_paths(const CodeDiff *code, const CodeUnit *unit);

// A project may keep a class twice, as for Android or a newer Java, and a class does not say which file it came from.
// Maps the paths of such changed files to the one that unit_source_paths gives. The caller frees the table.
GHashTable *code_twin_sources(const CodeDiff *code);

// That line of head's file, with the git diff's hunk around it if there is one.
CodePlace code_place(const CodeDiff *code, const char *path, unsigned line);

// A line that a profile of head gives for that frame, if one of its overloads was edited there. Else all zero.
CodePlace code_edit_at(const CodeDiff *code, const char *frame, unsigned line);

// Whether one short run of changed lines, in the git diff's hunk at the call `added`, takes out a call of `removed` and
// puts that one in. What a compiler calls by itself, such as an iterator, is in no hunk.
bool hunk_swaps_calls(const CodeCall *removed, const CodeCall *added);

// What a compiler must be told in order to make classes like those of some units.
typedef struct {
    unsigned release;
    bool names_parameters;
} ClassStyle;

ClassStyle units_style(const CodeDiff *code, const GPtrArray *units);

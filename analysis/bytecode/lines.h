// Between the lines of the source and the methods and units that were compiled from them.
#pragma once

#include "analysis/bytecode/differences.h"
#include "analysis/model/source_diff.h"

// Whether the hunk lies in the method, on either side.
bool hunk_touches(const Hunk *hunk, const CodeMethod *method);

// The files that a unit was made from: by their paths in the repository where the git diff has them, else as
// `org/example/Buf.java`. A dependency has none until it is opened. The caller frees the list.
GStrv unit_source_paths(const CodeDiff *code, const CodeUnit *unit);

// That line of head's file, with the git diff's hunk around it if there is one.
CodePlace code_place(const CodeDiff *code, const char *path, unsigned line);

// What a compiler must be told in order to make classes like those of some units.
typedef struct {
    unsigned release;
    bool names_parameters;
} ClassStyle;

ClassStyle units_style(const CodeDiff *code, const GPtrArray *units);

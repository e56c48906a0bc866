// From classes to source files, and from there into changes.json. A source is named as `org/example/Buf.java`.
#pragma once

#include "analysis/bytecode/build.h"
#include "analysis/bytecode/differences.h"
#include "analysis/json.h"

// These two are for the caller to free. The second goes by the name of a class that is not at hand.
char *source_of_class(const ClassFile *class);
char *source_guess(const char *class_name);

typedef struct {
    unsigned line;    // in the class's own source; for inlined code that of the call, or 0
    char *from_class; // whose inline function the code is, or NULL
    unsigned from_line;
} SourceLine;

// Follows Kotlin's source map, if the class has one. The caller frees `from_class`.
SourceLine source_line(const ClassFile *class, unsigned line);

typedef struct Sources Sources;

Sources *sources_new(const json_t *changes); // which may be NULL; it is copied
void sources_free(Sources *sources);

// Whether a git diff is at hand. Without one nothing counts as edited.
bool sources_known(const Sources *sources);

// Its strings belong to `sources`. Line 0 stands for the file's first edit.
CodePlace sources_place(Sources *sources, const char *source, int side, unsigned line);

// The path in the repository, or NULL if the diff does not have the file.
const char *sources_path(const Sources *sources, const char *source);

// Maps the path of each other changed file with that package and name to the one that sources_path gives.
void sources_add_twins(const Sources *sources, const char *source, GHashTable *twins);

// The first line of head from `first` to `last` that was added, or that follows a deletion; 0 if there is none.
// If `word` is not NULL, only an added line that holds it counts.
unsigned sources_first_edit(const Sources *sources, const char *source, unsigned first, unsigned last,
                            const char *word);

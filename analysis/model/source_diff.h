// The source files that differ between base and head, cut into hunks as finely as a diff allows.
#pragma once

#include "analysis/model/place.h"
#include "analysis/stats/schedule.h"

#include <glib.h>

typedef struct {
    unsigned first; // from 1; with no lines, where they would stand
    unsigned count;
} Lines;

// Lines of base that head replaces with others. It owns its strings.
typedef struct {
    char *path;       // in the repository, or in the dependency's sources jar
    char *dependency; // NULL for the project's own file
    Lines lines[2];   // on base and on head
    char *commit;     // the last to touch it, or NULL
} Hunk;

// An array that owns its Hunk values, and a way to add a copy of one.
GArray *hunks_new(void);
void hunks_add(GArray *hunks, const Hunk *hunk);

bool hunk_equal(const Hunk *a, const Hunk *b);

// Whether the place is among its lines on head, or where it removed some.
bool hunk_lies_at(const Hunk *hunk, const CodePlace *place);

// It owns all that it points to.
typedef struct {
    char *path;       // head's, if head has the file
    char *dependency; // NULL for the project's own file
    GBytes *text[2];  // NULL on the side that lacks it
    GArray *hunks;    // Hunk, from the top of the file down
    char *old_path;   // base's, if head renamed the file; else NULL
} SourceFile;

// Copies the strings, and takes the texts. It has no hunks yet.
SourceFile *source_file_new(const char *path, const char *dependency, GBytes *base, GBytes *head);
void source_file_free(SourceFile *file);

static inline const Hunk *source_hunk(const SourceFile *file, guint index) {
    return &g_array_index(file->hunks, Hunk, index);
}

// In these two, `undone` has a flag for each hunk.
// Head's bytes with those hunks as on base; NULL if the file then does not exist.
GBytes *source_undo(const SourceFile *file, const bool *undone);

// Where a hunk stands in that text.
Lines source_lines_after_undo(const SourceFile *file, const bool *undone, guint index);

// Those lines of a text, which may be NULL. The caller frees them.
char *source_lines(GBytes *text, Lines lines);

// Whether it is a file of Java, Kotlin, Scala or Groovy.
bool path_is_source(const char *path);

// All that an experiment can undo, as a numbered list of pieces: the hunks of the source files whose classes differ,
// and whole units where there is no such source. A set of pieces is a mask: one character a piece, '1' if it is in.
#pragma once

#include "analysis/bytecode/units.h"
#include "analysis/model/diagnosis.h"

typedef struct {
    const CodeUnit *unit;
    const SourceFile *file; // NULL if the piece is the whole unit
    guint hunk;             // its index in the file
    GHashTable *names[2];   // of a hunk of code, as tokens_names gives them for base's and head's lines; else NULL
    GArray *needs;          // guint: the pieces that must be undone with it
} Piece;

typedef struct {
    const CodeDiff *code;
    GArray *all;       // Piece; those of a unit stand together, and so do those of a file
    guint *unit_start; // by a unit's index: its first piece. One more entry gives the end
} Pieces;

// Borrows the code, and the SourceFile pointers: the project's, and those of each dependency that is opened in `code`.
// `moves` is a diagnosis's.
Pieces *pieces_new(const CodeDiff *code, const GPtrArray *files, const GArray *moves);
void pieces_free(Pieces *pieces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pieces, pieces_free)

static inline const Piece *piece_at(const Pieces *pieces, guint index) {
    return &g_array_index(pieces->all, Piece, index);
}

static inline const Hunk *piece_hunk(const Piece *piece) {
    return source_hunk(piece->file, piece->hunk);
}

// Whether undoing the piece changes that method.
bool piece_touches(const Piece *piece, const CodeMethod *method);

// The caller frees masks. This one is empty.
char *pieces_mask(const Pieces *pieces);
void pieces_add_unit(const Pieces *pieces, const CodeUnit *unit, char *mask);
char *pieces_of_dependency(const Pieces *pieces, const CodeDependency *dependency);

// What an experiment undoes.
typedef struct {
    char *all;
    char *swapped; // those of them whose whole units are taken from base's jars; the others are compiled
} Undoing;

Undoing undoing_of(const Pieces *pieces, const char *mask); // with nothing swapped yet
void undoing_clear(Undoing *undoing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Undoing, undoing_clear)

// Adds what is known to be needed without asking the compiler: the other end of a block, the uses of a field that
// comes back, the place that work moved from, and the units that a swapped one links to.
void undoing_close(Undoing *undoing, const Pieces *pieces);

// From one form to the other. A variant lists its hunks in the order of `ranking`, which has every piece.
Variant undoing_to_variant(const Undoing *undoing, const Pieces *pieces, const size_t *ranking);
Undoing undoing_of_variant(const Variant *variant, const Pieces *pieces);

// For source_undo: which of the file's hunks the mask has. The caller frees it.
bool *pieces_undone_in(const Pieces *pieces, const char *mask, const SourceFile *file);

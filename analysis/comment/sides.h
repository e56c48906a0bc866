// Which figure is base's and which is head's, by the words that stand with them.
#pragma once

#include "analysis/comment/comparison.h"

// "Current" is head beside "Previous" and base beside "Updated". Alone it is neither.
typedef enum { SIDE_BASE, SIDE_HEAD, SIDE_CURRENT, SIDE_NONE } CommentSide;

// The side that the settings give to a text.
CommentSide side_set(const char *text, const CommentOptions *options);

// The side that a heading or a label names: by the settings, else by the usual words.
CommentSide side_named(const char *label, const CommentOptions *options);

// The same for a sentence, in which "old" and "new" say nothing, and two sides say neither.
CommentSide side_mentioned(const char *sentence, const CommentOptions *options);

// What the words around a figure say of its side.
typedef struct {
    CommentSide heading;  // of its section
    CommentSide label;    // the nearest heading or label that is still in force
    CommentSide sentence; // the prose just before it, unless a label stands there too; else as `label`
    CommentSide own;      // a heading or label that no other table came after
} SideClues;

// For a figure that only its column or its row speaks for.
SideClues side_clues(CommentSide side);

// Decides the sides of one benchmark's figures. Each of `sides` becomes base, head, or none for a figure to leave out.
// False if the clues do not settle it.
bool sides_settle(const SideClues *clues, guint count, CommentSide *sides);

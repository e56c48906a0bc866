// A rough reading of Java, Kotlin, Scala or Groovy source: enough to tell code from comments, and a name's declaration
// from its use. Whatever it suggests is put to the compiler, which has the last word.
#pragma once

#include "analysis/model/source_diff.h"

typedef struct Tokens Tokens;

// Borrows the text, which may be NULL.
Tokens *tokens_new(GBytes *text);
void tokens_free(Tokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tokens, tokens_free)

// Whether two stretches differ in nothing but comments and white space.
bool tokens_equal(const Tokens *a, Lines in_a, const Tokens *b, Lines in_b);

// What the lines leave open of brackets and comments. Only whether sums of these are zero has a meaning.
int tokens_balance(const Tokens *tokens, Lines lines);

typedef enum { NAME_USED = 1, NAME_DECLARED = 2, NAME_FIELD = 4 } NameRoles;

// Each name in the lines, to its NameRoles. An import declares its last name, which may be "*". The caller frees it.
GHashTable *tokens_names(const Tokens *tokens, Lines lines);

// How many of the lines lead up to the end of the first method that they declare, such that the rest can do without
// them and they without the rest. 0 if they declare none, or nothing else.
unsigned tokens_first_method(const Tokens *tokens, Lines lines);

#define ALL_LINES ((Lines){1, G_MAXINT})

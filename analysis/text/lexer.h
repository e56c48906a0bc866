// Cuts Java, Kotlin, Scala or Groovy source into names, literals and signs.
#pragma once

#include <stdbool.h>

typedef enum { TOKEN_NAME, TOKEN_LITERAL, TOKEN_SIGN } TokenKind;

// Sets `next` to the end of what begins at `at`. Returns whether that is a token, and not a blank or a comment.
bool lexer_scan(const char *at, const char *end, const char **next, TokenKind *kind);

// Text as editors, shells and operating systems save it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The name of the wide encoding ("UTF-16LE", "UTF-32BE"...) that a file with this beginning is in, with or
// without a byte-order mark. NULL for UTF-8 and other 8-bit text. `mark` gets the size of the mark, or 0.
const char *text_wide_encoding(const void *data, size_t size, size_t *mark);

// Appends text in such an encoding as UTF-8. Returns the bytes used: all but a character that is cut short.
size_t text_append_wide(GString *out, const void *data, size_t size, const char *encoding);

// Valid UTF-8 with no byte-order mark and no NUL, and with LF for CRLF and CR. Bytes that are not UTF-8 are taken as
// Windows-1252. Never fails; the caller frees the result.
char *text_decode(const void *data, size_t size);

// Removes a terminal's colour and cursor codes, in place. Returns `text`.
char *text_drop_escapes(char *text);

// Levenshtein's distance, in any letter case, over the first hundred bytes or so: for "did you mean".
size_t text_distance(const char *a, const char *b);

// Strips white space, the no-break kinds too, from both ends of valid UTF-8, in place. Returns `text`.
char *text_strip(char *text);

int text_order(const void *a, const void *b); // for sorting an array of strings

// Walks the lines of a text that it may write in:
//     for (LineReader in = line_reader(text); line_next(&in);)
typedef struct {
    char *line;      // without its line end
    unsigned number; // from 1
    char *rest;
} LineReader;

LineReader line_reader(char *text);
bool line_next(LineReader *in);

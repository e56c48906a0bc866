// Text as editors, shells and operating systems save it.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TEXT_LOST "\uFFFD" // stands for a byte that was not UTF-8, such as Windows' "±" or "µ"

// Whether it begins with UTF-16's byte-order mark.
bool text_is_utf16(const void *data, size_t size);

// Valid UTF-8 with no byte-order mark, and with LF for CRLF and CR. A NUL or a byte that is not UTF-8 becomes
// TEXT_LOST. Never fails; the caller frees the result.
char *text_decode(const void *data, size_t size);

// The same for a file, which may also be such UTF-16. Fails with ANALYSIS_ERROR_INPUT if that is damaged.
char *text_decode_file(const void *data, size_t size, GError **err);

// Removes a terminal's colour and cursor codes, in place. Returns `text`.
char *text_drop_escapes(char *text);

// Browsers and chat programs keep a table aligned with no-break spaces. Makes them plain, in place. Returns `text`.
char *text_plain_blanks(char *text);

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

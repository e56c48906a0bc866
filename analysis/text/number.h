// Numbers as programs and people write them, read alike in every locale.
#pragma once

#include <stdbool.h>

// Which of `.` and `,` ends the whole part. Only a number such as 1,234 needs to be told.
typedef enum { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

// Reads the number at the start of `text`: "-1.5e3", "12,5", "1,234.5", "1.234,5", "1 234" (with a no-break space),
// "1'234", "1_000". Returns what follows it, or NULL if there is no finite number. With DECIMAL_UNKNOWN, 1,234 is
// over a thousand and 1.234 is under two.
const char *number_scan(const char *text, DecimalMark mark, double *value);

// The same for a text that holds nothing else but white space.
bool number_parse(const char *text, DecimalMark mark, double *value);

// What the number at the start of `text` proves about the decimal mark of its document.
DecimalMark number_mark(const char *text);

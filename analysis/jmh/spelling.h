// A spreadsheet or a person spells a parameter in its own way: "64.0" for "64", "TRUE" for "true", "Size" for "size".
// An exact match always comes first, since a benchmark may have both "1" and "1.0".
#pragma once

#include "analysis/json.h"

// What all spellings of a name or a value have in common. The caller frees it.
char *spelling_plain(const char *text);

// A new object with each name and value so.
json_t *spelling_plain_params(const json_t *params);

// The key of `object` that `text` is, or else the one that it is a spelling of; `text` if there is none.
const char *spelling_among(const json_t *object, const char *text);

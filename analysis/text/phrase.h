// Figures and names, in the words that every rendering uses. A phrase is plain text with `backticks` around names.
// It lives in the pool that it was made in; where a figure is unknown the phrase is empty.
#pragma once

#include "analysis/json.h"

typedef GStringChunk Pool;

const char *phrase(Pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *phrase_take(Pool *pool, char *text); // frees the text

// Both phrases with the separator between them, or whichever is neither NULL nor empty.
const char *phrase_join(Pool *pool, const char *first, const char *separator, const char *second);

// At most `limit` characters; an ellipsis stands for the rest.
const char *phrase_clip(Pool *pool, const char *text, long limit);

// With a capital letter and a full stop.
const char *phrase_sentence(Pool *pool, const char *text);

const char *phrase_name(Pool *pool, const char *name);                // `name`
const char *phrase_method(Pool *pool, const char *name);              // `Buf.putInt`, without its package
const char *phrase_commit(Pool *pool, const char *commit);            // `1f0c9a77be`
const char *phrase_key(Pool *pool, const char *key);                  // a category or a bucket, in words
const char *phrase_count(Pool *pool, size_t count, const char *noun); // 1 fork, 2 forks
const char *phrase_number(Pool *pool, double value);                  // 0.0123, 45.6, 12,345
const char *phrase_percent(Pool *pool, double fraction);              // 96%
const char *phrase_change(Pool *pool, double fraction);               // +4.2%
const char *phrase_duration(Pool *pool, double seconds);              // 3 min 20 s

// "Buf.java:41", or with no line "Buf.java", which is borrowed from `path`.
const char *phrase_place(Pool *pool, const char *path, gint64 line);

// "fields=128, kind=wide", with at most `limit` characters of each value.
const char *phrase_params(Pool *pool, const json_t *params, long limit);

// "ns" for "nanoseconds", "B" for "bytes", "" for "count"; any other unit as it is.
const char *unit_symbol(const char *unit);

// A score or a cost. Nanoseconds and sizes move to the unit that suits them, and a "share" is a percentage.
const char *phrase_amount(Pool *pool, double value, const char *unit);

// "52.1 ns/op → 126 ns/op", from {"base", "head"}.
const char *phrase_sides(Pool *pool, const json_t *sides, const char *unit);

// "+31% (+24% to +38%)" or "96% (88% to 104%)", from the object's `key` and its "interval".
const char *phrase_estimate(Pool *pool, const json_t *object, const char *key, const char *(*format)(Pool *, double));

// Head's figure less base's, from {"base", "head"}.
double sides_growth(const json_t *sides);

// The name without its package. Borrowed from `name`.
const char *name_unqualified(const char *name);

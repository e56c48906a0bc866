// A 64-bit hash, for telling pieces of code apart without keeping them.
#pragma once

#include <glib.h>

static inline guint64 hash_number(guint64 hash, guint64 value) {
    hash = (hash + 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U ^ value;
    hash = (hash ^ hash >> 31) * 0x94d049bb133111ebU;
    return hash ^ hash >> 29;
}

static inline guint64 hash_byte(guint64 hash, char byte) {
    return (hash ^ (guint8)byte) * 0x100000001b3U;
}

static inline guint64 hash_text(guint64 hash, const char *text) {
    for (hash = hash_number(hash, 1); *text; text++)
        hash = hash_byte(hash, *text);
    return hash;
}

// As the key of a GHashTable.
#define HASH_KEY(hash) GSIZE_TO_POINTER((gsize)(hash))

// Reads untrusted bytes. Past the end it yields zeros and remembers the failure, so a parser checks once.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const guint8 *at;
    size_t left;
    bool failed;
} Cursor;

static inline Cursor cursor_over(GBytes *bytes) {
    Cursor in = {0};
    in.at = g_bytes_get_data(bytes, &in.left);
    return in;
}

// Consumes the next `size` bytes, and returns a cursor over them alone.
static inline Cursor cursor_take(Cursor *in, guint64 size) {
    if (in->failed || size > in->left) {
        *in = (Cursor){.failed = true};
        return *in;
    }
    Cursor part = {.at = in->at, .left = size};
    if (size > 0)
        in->at += size;
    in->left -= size;
    return part;
}

static inline guint64 cursor_big(Cursor *in, unsigned size) {
    Cursor part = cursor_take(in, size);
    guint64 value = 0;
    for (size_t i = 0; i < part.left; i++)
        value = value << 8 | part.at[i];
    return value;
}

static inline guint64 cursor_little(Cursor *in, unsigned size) {
    Cursor part = cursor_take(in, size);
    guint64 value = 0;
    for (size_t i = part.left; i-- > 0;)
        value = value << 8 | part.at[i];
    return value;
}

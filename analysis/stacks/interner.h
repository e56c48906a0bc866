// From a frame's raw bytes to its Frame. Reading a profile is little more than this look-up, millions of times over,
// so it has a table of its own: a GHashTable would need each frame copied and terminated, and hashes byte by byte.
#pragma once

#include "analysis/stacks/frame.h"

typedef struct {
    Frame frame; // unless the role is ROLE_NONE
    FrameRole role : 16;
    guint16 line; // or 0
} Interned;

typedef struct Interner Interner;

// Adds the names that it meets to the profile, which must outlive its use.
Interner *interner_new(Profile *profile);
void interner_free(Interner *interner);

enum { INTERNER_BATCH = 32 };

// Takes the next frames of a stack ("a;b;c") and moves `text` past them. Returns how many it put into `found`.
size_t interner_look_up(Interner *interner, const char **text, const char *end, Interned found[INTERNER_BATCH]);

// How many different raw frames it has met.
size_t interner_size(const Interner *interner);

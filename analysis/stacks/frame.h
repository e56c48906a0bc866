// One frame as a profiler wrote it, reduced to a name that is the same in every run.
#pragma once

#include "analysis/stacks/profile.h"

typedef enum {
    ROLE_CODE,
    ROLE_JAVA,
    ROLE_THREAD, // "[main tid=17]"
    ROLE_NONE,   // empty, or the number of a CPU
} FrameRole;

// Puts the name into `name`.
FrameRole frame_normalise(const char *raw, size_t size, GString *name, FrameKind *kind);

// The source line of a Java frame, as in `Buf.putInt:41_[i]`, or 0.
guint16 frame_line(const char *raw, size_t size);

// Whether a Go function is of the runtime or the standard library, whose import paths begin with no domain name.
bool frame_is_of_go_itself(const char *name);

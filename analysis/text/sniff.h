// Tells the kinds of input apart by their content.
#pragma once

#include <stddef.h>

// This much of a file's beginning is enough.
#define SNIFF_BYTES ((size_t)256 << 10)

typedef enum {
    INPUT_UNKNOWN, // binary, prose, or JSON that is not JMH's
    INPUT_EMPTY,   // nothing but white space
    INPUT_COMMENT,
    INPUT_RESULTS, // a fork's console log too
    INPUT_PROFILE, // collapsed stacks
    INPUT_JFR,
    INPUT_PPROF,
    INPUT_JAR,
    INPUT_CLASS,
} InputKind;

InputKind sniff_kind(const void *data, size_t size);

// "a JMH result", for messages.
const char *sniff_describe(InputKind kind);

// What the fuzz targets share. Each other .c file here is one target.
#pragma once

#include "analysis/text/text.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size);

// A parser gives a result or an error with a message, never both or neither.
static inline void fuzz_check_outcome(const void *result, const GError *error) {
    g_assert_true(!result != !error);
    g_assert_true(!error || *error->message);
}

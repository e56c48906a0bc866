// What `jmhwhy show` reads in a file, as the JSON that it prints.
#pragma once

#include "analysis/json.h"

typedef struct {
    const char *config;             // a path, or NULL for the repository's
    const char *event;              // or NULL
    const char *const *labels;      // or NULL
    const char *out;                // the folder for a profile's page, or NULL
    const char *children, *callers; // methods, or NULL
    bool all_stacks, lines;
    int top; // 0: all; negative: the default for the kind
} ShowOptions;

// "-" is standard input, and a profile may have a selection after an @. Errors name the file. What was skipped is told
// in the result's `warnings`.
json_t *show_read(const char *operand, const ShowOptions *options, GError **err);

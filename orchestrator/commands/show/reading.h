// What `jmhwhy show` reads in a file, as the JSON that it prints.
#pragma once

#include "analysis/json.h"

typedef struct {
    const char *config;             // a path, or NULL for the repository's
    const char *event;              // of a JFR recording, or NULL
    const char *children, *callers; // methods, or NULL
    bool all_stacks;
    int top; // 0: all; negative: the default for the kind
} ShowOptions;

// "-" is standard input. Errors name the file. What was skipped is told in the result's `warnings`.
json_t *show_read(const char *path, const ShowOptions *options, GError **err);

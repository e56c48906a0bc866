// What all commands share: option parsing, and the way results and errors are printed.
#pragma once

#include "analysis/json.h"
#include "orchestrator/error.h"
#include "orchestrator/status.h"

#include <stdio.h>

typedef struct {
    const char *operands; // "BASE HEAD"; NULL for none
    const char *summary;
    const char *examples;
    int least, most; // operands; a negative `most` is no limit
} CliUsage;

// Parses `entries` (which may be NULL), --json and --help. argv[0] is the command's name. Returns the operands.
// Give options G_OPTION_ARG_FILENAME, not _STRING: it passes the bytes through in any locale.
GStrv cli_parse(char **argv, const CliUsage *usage, const GOptionEntry *entries, GError **err);

bool cli_wants_json(void);

// Whether the stream is a terminal, and NO_COLOR is not set.
bool cli_colour(FILE *stream);

void cli_print_json(const json_t *value);
void cli_print_json_line(const json_t *value); // for a command that prints one result after another

// From now on SIGINT, SIGTERM and SIGHUP call the handler.
void cli_catch_signals(void (*handler)(int));

// To stdout, and to stderr after "warning: ". Outside text in the arguments is made harmless.
void cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
void cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Prints the error with its name and hint, and returns its exit code. With --json, stdout gets it too, unless it
// already holds a result.
int cli_fail(const GError *error);

// Says why there is nothing to do, and returns the exit code.
int cli_skip(const char *reason);

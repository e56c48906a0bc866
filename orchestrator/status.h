// The one table that gives every failure a name, an exit code and a hint.
#pragma once

#include "analysis/model/report.h"

enum {
    EXIT_DONE = 0,
    EXIT_REGRESSION = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_FAILED = 3,
    EXIT_BILLED = 4,
    EXIT_INTERRUPTED = 130
};

typedef struct {
    const char *name;
    int exit_code;
    const char *hint;
} Status;

// Never NULL: no error is "complete", and an error that the table lacks is "failed".
const Status *status_of(const GError *error);

// How the error, or with NULL no error, stands in a report. Borrows the message.
Ending status_ending(const GError *error);

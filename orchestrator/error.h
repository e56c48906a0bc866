// How commands fail. status.h gives each error, of any folder, its name, exit code and hint.
#pragma once

#include <glib.h>

#define RUN_ERROR g_quark_from_static_string("jmhwhy-run")

typedef enum {
    RUN_ERROR_USAGE,
    RUN_ERROR_CONFIG,
    RUN_ERROR_FILE,    // a file that the user named cannot be read
    RUN_ERROR_STORAGE, // a file of ours cannot be written
    RUN_ERROR_FOLDER,  // not a run folder, one in use, or one from a later release
    RUN_ERROR_NO_PR,
    RUN_ERROR_NO_COMMENT,
    RUN_ERROR_SAME_COMMIT,
    RUN_ERROR_NO_BENCHMARK,
    RUN_ERROR_UNTRUSTED, // a fork's code would run on this machine
    RUN_ERROR_TIME_LIMIT,
    RUN_ERROR_COST_LIMIT,
    RUN_ERROR_INTERRUPTED,
    RUN_ERROR_POST,
    RUN_ERROR_MISSING_SHARD,
    RUN_ERROR_CHECKS,   // `doctor` found a fault
    RUN_ERROR_WATCHDOG, // it could not be started, so nothing is rented
    RUN_ERROR_LEFTOVER, // something may still be billed; the message holds the command that deletes it
} RunError;

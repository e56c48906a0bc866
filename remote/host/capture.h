// What both kinds of host do with a running command: feed it, keep what it writes within limits, and time it.
#pragma once

#include "remote/host/host.h"

#include <stdio.h>

typedef struct {
    const Host *host;
    const HostCommand *command;
    const char *input; // what is still to be sent
    size_t input_left;
    GString *output, *errors;
    FILE *file;
    size_t size;
    GTimer *timer;
} Capture;

bool capture_begin(Capture *capture, const Host *host, const HostCommand *command, GError **err);
void capture_clear(Capture *capture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Capture, capture_clear)

// Takes bytes of the standard output or the standard error. Fails past the command's limit.
bool capture_add(Capture *capture, bool is_error, const char *data, size_t size, GError **err);

// False once the command's time is up or the run was stopped.
bool capture_may_continue(const Capture *capture, GError **err);

bool capture_finish(Capture *capture, int status, HostResult *result, GError **err);

// What `jmhwhy profile` was asked for, checked.
#pragma once

#include "cloud/go_service.h"
#include "remote/attach/pods.h"

typedef struct {
    // One of the three: a process, here or `on` another host; Pods; or a Go service.
    int pid;
    char *on; // NULL for this machine
    char *context, *namespace, *pod, *selector, *container;
    GoService *service;

    GStrv events;
    int seconds; // of a window
    double delay;
    char *out; // or NULL
    bool continuous;
    double keep_seconds, max_bytes; // 0 if not given
} ProfileRequest;

// Fails with RUN_ERROR_USAGE.
ProfileRequest *profile_request_parse(char **argv, GError **err);
void profile_request_free(ProfileRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileRequest, profile_request_free)

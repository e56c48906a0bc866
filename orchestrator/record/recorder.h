// Records one window of everything that a request names, round after round.
#pragma once

#include "orchestrator/record/request.h"
#include "orchestrator/record/target.h"

typedef struct {
    const ProfileRequest *request;
    const Supervisor *supervisor;

    Host *host;       // of a --pid
    Jvm followed;     // its JVM; `started` is 0 until one was seen
    GArray *siblings; // Jvm: those that ran beside it, and so cannot be its successor

    GMutex lock;
    GHashTable *failures; // from a JVM to how often in a row it could not be attached to
} Recorder;

Recorder *recorder_new(const ProfileRequest *request, const Supervisor *supervisor); // borrows both
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

// Each of these blocks for a window, and returns an array of Target, in which one that failed has its status.

GPtrArray *record_process(Recorder *recorder);
GPtrArray *record_service(Recorder *recorder);

// Records one JVM into the target, or ends that with its status. Any thread may call it.
void record_jvm(Recorder *recorder, Target *target, Host *host, const Jvm *jvm, int seconds);

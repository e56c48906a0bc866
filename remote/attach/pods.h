// Kubernetes Pods, through the user's own kubectl, with their configuration and their login.
#pragma once

#include "analysis/json.h"
#include "remote/host/host.h"

typedef struct {
    const char *context, *namespace; // NULL for kubectl's own
    const char *pod, *selector;      // one of them
} PodQuery;

typedef struct {
    const char *name, *image;
    gint64 started; // Unix time
} Container;

typedef struct {
    const char *name, *namespace;
    const char *phase;
    bool ending;        // it has ended, or is being deleted
    gint64 started;     // Unix time; 0 if it has not
    GArray *containers; // Container: those that run
    const json_t *labels, *annotations;
    json_t *description; // which holds all the texts
} Pod;

// An array of Pod. Fails with REMOTE_ERROR_KUBECTL, or the supervisor's error.
GPtrArray *pods_list(const PodQuery *query, const Supervisor *supervisor, GError **err);

// The Unix time at which whoever set that annotation last changed the Pod; 0 if the cluster does not say.
gint64 pod_annotated(const Pod *pod, const char *annotation);

// A host whose commands run in the container. It cannot be given a heartbeat.
Host *pod_host(const PodQuery *query, const Pod *pod, const char *container, const Supervisor *supervisor);

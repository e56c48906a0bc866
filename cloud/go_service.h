// A Go service's net/http/pprof endpoint.
#pragma once

#include "cloud/http.h"

extern const char *const GO_EVENTS[]; // "cpu", "alloc", "live", "goroutine", "mutex", "block", NULL

typedef struct {
    char *url;         // of the endpoint, with no slash at its end; it may hold a password
    char *query;       // the parameters of the typed address, each after an &
    char *name;        // its host and port, for people
    const char *event; // the one that the typed address names, or NULL
    int seconds;       // that the typed address asks for, or 0
} GoService;

// Takes "host:6060", "http://host:6060/debug/pprof/" or the address of one profile there. Fails with
// CLOUD_ERROR_NOT_FOUND for what is no such address.
GoService *go_service_new(const char *address, GError **err);
void go_service_free(GoService *service);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoService, go_service_free)

// Whether the event is what is there at one moment, as opposed to what accrues while it is fetched.
bool go_event_is_state(const char *event);

// One event's profile, still compressed. Unless that is a state, it blocks for `seconds`. Several threads may fetch at
// once. Fails with CLOUD_ERROR_BUSY if someone else is profiling the CPU, another CLOUD_ERROR, or the supervisor's.
GBytes *go_service_fetch(const GoService *service, const char *event, int seconds, const Supervisor *supervisor,
                         GError **err);

// What a run was about to rent, and what became of it. A lease is named like its server. Times are the cloud's.
#pragma once

#include "orchestrator/store/store.h"

bool store_lease_begun(RunStore *store, const char *name, gint64 expires, GError **err);

// A resource that is about to be created.
typedef struct {
    const char *name, *kind;
    const char *location; // NULL unless it is the server, which alone has the next two
    double hourly, since;
} LeaseIntent;

bool store_lease_intent(RunStore *store, const LeaseIntent *intent, GError **err);
bool store_lease_failed(RunStore *store, double cost, GError **err); // a server was made, but did not start
bool store_lease_server(RunStore *store, const char *name, gint64 id, const char *address, GError **err);
bool store_lease_kept(RunStore *store, const char *name, gint64 expires, GError **err);
bool store_lease_ended(RunStore *store, const char *name, double cost, GError **err);

// The last lease, if the journal does not show its end.
typedef struct {
    const char *name; // NULL if there is none
    const char *location;
    double hourly, since;
    double last_seen;  // when its run last wrote to the journal
    double kept_until; // 0 unless it was kept
} Unsettled;

// `settled_cost`, which may be NULL, gets what the other leases cost.
Unsettled store_unsettled_lease(const RunStore *store, double *settled_cost);

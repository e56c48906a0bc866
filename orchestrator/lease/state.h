// What the parts of a lease share. Only orchestrator/lease/ includes this.
#pragma once

#include "cloud/hetzner/hetzner.h"
#include "orchestrator/lease/lease.h"
#include "remote/host/host.h"

#include <stdatomic.h>

enum { HOUR = 3600 };

// Its times are Hetzner's, but for `terms.deadline` and `cost_deadline`.
struct Lease {
    const Config *config;
    const Supervisor *supervisor;
    Hetzner *hetzner;
    HetznerOffer *offer;
    LeaseTerms terms; // its run_id is the copy below
    char *run_id;

    char *name; // NULL until the watchdog has something to watch
    gint64 expires;
    char *location;      // NULL until a server is asked for
    double hourly;       // 0 while no server can exist
    double since, until; // of the billing; `until` is 0 while it goes on
    double earlier_cost;
    _Atomic double cost_deadline;

    char *url, *private_key, *host_key;
    SshTarget target; // points into the three above
    bool taken_over, kept, ended;
};

// price.c: how many hours at that price the run's cost limit pays for, after its earlier leases. May be infinite.
double lease_hours_paid_for(const Lease *lease, double hourly);

// price.c: the cost of a server that existed for that long.
double lease_bill(double hourly, double seconds);

// order.c: creates the key, the firewall and the server, fills in the lease's keys, location and billing, and returns
// the running server as the API's object.
json_t *lease_order(Lease *lease, GError **err);

// earlier.c: deals with the journal's leases. Returns the server that can be taken over, having filled in the lease's
// name, keys, location and billing. Otherwise it destroys what is left, and returns JSON's null.
json_t *lease_settle_earlier(Lease *lease, GError **err);

// The leases of a run's earlier attempts: what they cost, and whether the last one can be taken over.
#include "orchestrator/lease/state.h"

#include "orchestrator/error.h"
#include "orchestrator/lease/kept.h"
#include "orchestrator/lease/sweep.h"

#include <math.h>

// Seconds. A server this close to its expiry may be deleted by its own watchdog before we have moved the label.
enum { TAKE_OVER_MARGIN = 60 };

static bool can_take_over(const Lease *lease, const Unsettled *open, const json_t *server) {
    return open->kept_until > 0 && open->location && json_has_text(server, "status", "running") &&
           json_has_text(json_object_get(server, "server_type"), "name", lease->config->hetzner.type) &&
           (double)sweep_expiry_of(server) > hetzner_time(lease->hetzner) + TAKE_OVER_MARGIN;
}

// If the server is gone, its watchdog deleted it: at the expiry if it was kept, else when its run died.
static bool settle(Lease *lease, const Unsettled *open, bool still_there, GError **err) {
    if (!sweep(lease->hetzner, &(SweepFilter){.lease = open->name}, NULL, err))
        return false;
    kept_keys_remove(open->name);
    double now = hetzner_time(lease->hetzner);
    double end = still_there ? now : open->kept_until > 0 ? fmin(open->kept_until, now) : open->last_seen;
    double cost = lease_bill(open->hourly, end - open->since);
    lease->earlier_cost += cost;
    return store_lease_ended(lease->terms.store, open->name, cost, err);
}

json_t *lease_settle_earlier(Lease *lease, GError **err) {
    Unsettled open = store_unsettled_lease(lease->terms.store, &lease->earlier_cost);
    if (!label_is_valid(open.name))
        return json_null();
    g_autoptr(json_t) servers = sweep_list(lease->hetzner, HETZNER_SERVER, &(SweepFilter){.lease = open.name}, err);
    json_t *server = json_array_get(servers, 0);
    if (can_take_over(lease, &open, server) && kept_keys_load(open.name, &lease->private_key, &lease->host_key)) {
        lease->name = g_strdup(open.name);
        lease->location = g_strdup(open.location);
        lease->hourly = open.hourly;
        lease->since = open.since;
        return json_incref(server);
    }
    if (servers && open.kept_until > 0)
        supervisor_notice(lease->supervisor, NOTICE_WARNING, "the kept server %s %s, so a new one is rented", open.name,
                          server ? "cannot be reused" : "is gone");
    if (servers && settle(lease, &open, server != NULL, err))
        return json_null();
    if (server && err && (*err)->domain == CLOUD_ERROR) {
        g_autoptr(GError) problem = g_steal_pointer(err);
        g_set_error(err, RUN_ERROR, RUN_ERROR_LEFTOVER,
                    "it may still exist (%s). To delete it:\n  jmhwhy reap --run %s", problem->message, lease->run_id);
    }
    g_prefix_error(err, "looking after the earlier server %s: ", open.name);
    return NULL;
}

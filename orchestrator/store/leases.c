#include "orchestrator/store/leases.h"

#include <math.h>

static json_t *expiry(const char *name, gint64 expires) {
    return json_pack("{s:s, s:I}", "name", name, "expires", (json_int_t)expires);
}

bool store_lease_begun(RunStore *store, const char *name, gint64 expires, GError **err) {
    return journal_add(store->journal, "lease", expiry(name, expires), err);
}

bool store_lease_intent(RunStore *store, const LeaseIntent *intent, GError **err) {
    json_t *entry = json_pack("{s:s, s:s}", "name", intent->name, "kind", intent->kind);
    if (intent->location)
        json_object_update_new(entry, json_pack("{s:s, s:f, s:f}", "location", intent->location, "hourly",
                                                intent->hourly, "since", intent->since));
    return journal_add(store->journal, "lease_create", entry, err);
}

bool store_lease_failed(RunStore *store, double cost, GError **err) {
    return journal_add(store->journal, "lease_failed", json_pack("{s:f}", "cost", cost), err);
}

bool store_lease_server(RunStore *store, const char *name, gint64 id, const char *address, GError **err) {
    return journal_add(store->journal, "lease_server",
                       json_pack("{s:s, s:I, s:s}", "name", name, "id", (json_int_t)id, "address", address), err);
}

bool store_lease_kept(RunStore *store, const char *name, gint64 expires, GError **err) {
    return journal_add(store->journal, "lease_kept", expiry(name, expires), err);
}

bool store_lease_ended(RunStore *store, const char *name, double cost, GError **err) {
    return journal_add(store->journal, "lease_ended", json_pack("{s:s, s:f}", "name", name, "cost", cost), err);
}

Unsettled store_unsettled_lease(const RunStore *store, double *settled_cost) {
    const json_t *entries = journal_entries(store->journal);
    Unsettled open = {0};
    bool attempt_goes_on = false;
    double offset = 0; // of the cloud's clock from the journal's
    double cost = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        double time = json_get_figure(entry, "time");
        if (json_has_text(entry, "event", "lease")) {
            open.name = json_get_text(entry, "name");
            open.kept_until = 0;
            attempt_goes_on = true;
        } else if (json_has_text(entry, "event", "lease_create") && json_get_text(entry, "location")) {
            open.location = json_get_text(entry, "location");
            open.hourly = fmax(0, json_get_figure(entry, "hourly"));
            open.since = isnan(json_get_figure(entry, "since")) ? time : json_get_figure(entry, "since");
            offset = open.since - time;
        } else if (json_has_text(entry, "event", "lease_kept")) {
            open.kept_until = json_get_figure(entry, "expires");
        } else if (json_has_text(entry, "event", "lease_ended")) {
            cost += fmax(0, json_get_figure(entry, "cost"));
            open = (Unsettled){0};
        } else if (json_has_text(entry, "event", "lease_failed")) {
            cost += fmax(0, json_get_figure(entry, "cost"));
            open.hourly = 0;
        } else if (json_has_text(entry, "event", "attempt")) {
            attempt_goes_on = false;
        }
        if (attempt_goes_on)
            open.last_seen = time + offset;
    }
    if (settled_cost)
        *settled_cost = cost;
    return open;
}

// Asking Hetzner for a key, a firewall and a server.
#include "orchestrator/lease/state.h"

#include "orchestrator/lease/sweep.h"
#include "orchestrator/lease/watchdog.h"
#include "remote/host/keys.h"

#include <math.h>

// Takes `fields`, the part of the request that is peculiar to its kind.
static json_t *create(Lease *lease, HetznerKind kind, json_t *fields, GError **err) {
    g_autoptr(json_t) request = fields;
    json_object_set_new(request, "name", json_string(lease->name));
    json_object_set_new(request, "labels", labels_new(lease->run_id, lease->name, lease->expires));
    LeaseIntent intent = {lease->name, hetzner_kind_name(kind), kind == HETZNER_SERVER ? lease->location : NULL,
                          lease->hourly, lease->since};
    if (!store_lease_intent(lease->terms.store, &intent, err))
        return NULL;
    watchdog_doubt(true);
    json_t *created = hetzner_create(lease->hetzner, kind, request, err);
    watchdog_doubt(hetzner_in_doubt(lease->hetzner));
    return created;
}

// The API never tells a server's host key, so giving it one is the only way to know whom we log in to.
// All that runs on the server can read this text, so it holds nothing else.
static char *user_data_with(const KeyPair *host) {
    GString *text = g_string_new(host->private_key);
    g_string_replace(text, "\n", "\n    ", 0);
    g_string_truncate(text, text->len - strlen("    "));
    g_string_prepend(text,
                     "#cloud-config\nssh_pwauth: false\nssh_deletekeys: true\nssh_keys:\n  ed25519_private: |\n    ");
    g_string_append_printf(text, "  ed25519_public: %s\n", host->public_key);
    return g_string_free(text, false);
}

static json_t *ssh_alone(int port) {
    return json_pack("{s:[{s:s, s:s, s:o, s:[s, s]}]}", "rules", "direction", "in", "protocol", "tcp", "port",
                     json_textf("%d", port), "source_ips", "0.0.0.0/0", "::/0");
}

// `accepted`: Hetzner took the order before the error.
static bool means_nothing_exists(const Lease *lease, bool accepted, const GError *error) {
    if (error->domain != CLOUD_ERROR)
        return false;
    return error->code == CLOUD_ERROR_CAPACITY || error->code == CLOUD_ERROR_QUOTA ||
           (!accepted && !hetzner_in_doubt(lease->hetzner));
}

static json_t *create_in(Lease *lease, const json_t *fields, const char *location, GError **err) {
    g_free(lease->location);
    lease->location = g_strdup(location);
    lease->hourly = hetzner_offer_price(lease->offer, location);
    lease->since = hetzner_time(lease->hetzner);
    json_t *request = json_deep_copy(fields);
    json_object_set_new(request, "location", json_text(location));
    supervisor_notice(lease->supervisor, NOTICE_PROGRESS, "creating a %s in %s", lease->config->hetzner.type, location);
    unsigned before = hetzner_servers_accepted(lease->hetzner);
    json_t *server = create(lease, HETZNER_SERVER, request, err);
    bool accepted = hetzner_servers_accepted(lease->hetzner) > before;
    if (server || !means_nothing_exists(lease, accepted, *err))
        return server;
    if (accepted) { // it was made, but did not start
        lease->earlier_cost += lease->hourly;
        store_lease_failed(lease->terms.store, lease->hourly, NULL);
    }
    lease->hourly = 0;
    return NULL;
}

// The name stays the same throughout, so that not even a create which arrives late can give a second server.
static json_t *create_somewhere(Lease *lease, const json_t *fields, GError **err) {
    const GPtrArray *locations = lease->config->hetzner.locations;
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (guint i = 0; i < locations->len; i++) {
        const char *location = locations->pdata[i];
        double price = hetzner_offer_price(lease->offer, location);
        if (isnan(price) || lease_hours_paid_for(lease, price) < 1) {
            g_string_append_printf(reasons, "\n  %s: %s", location, isnan(price) ? "not sold" : "over the cost limit");
            continue;
        }
        g_autoptr(GError) problem = NULL;
        json_t *server = create_in(lease, fields, location, &problem);
        if (server)
            return server;
        if (!g_error_matches(problem, CLOUD_ERROR, CLOUD_ERROR_CAPACITY)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return NULL;
        }
        g_string_append_printf(reasons, "\n  %s: %s", location, problem->message);
        supervisor_notice(lease->supervisor, NOTICE_RETRY, "no capacity in %s", location);
    }
    g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_CAPACITY, "no location can supply a %s:%s", lease->config->hetzner.type,
                reasons->str);
    return NULL;
}

json_t *lease_order(Lease *lease, GError **err) {
    g_autoptr(KeyPair) login = key_pair_new(err);
    g_autoptr(KeyPair) host = login ? key_pair_new(err) : NULL;
    g_autoptr(json_t) key =
        host ? create(lease, HETZNER_SSH_KEY, json_pack("{s:s}", "public_key", login->public_key), err) : NULL;
    g_autoptr(json_t) firewall =
        key ? create(lease, HETZNER_FIREWALL, ssh_alone(lease->config->hetzner.ssh_port), err) : NULL;
    if (!firewall)
        return NULL;
    lease->private_key = g_strdup(login->private_key);
    lease->host_key = g_strdup(host->public_key);
    g_autofree char *user_data = user_data_with(host);
    g_autoptr(json_t) fields = json_pack(
        "{s:o, s:o, s:s, s:[O], s:[{s:O}], s:{s:b}}", "server_type", json_text(lease->config->hetzner.type), "image",
        json_text(lease->config->hetzner.image), "user_data", user_data, "ssh_keys", json_object_get(key, "id"),
        "firewalls", "firewall", json_object_get(firewall, "id"), "public_net", "enable_ipv4", true);
    return create_somewhere(lease, fields, err);
}

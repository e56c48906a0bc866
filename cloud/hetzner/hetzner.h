// The Hetzner Cloud API, as far as renting one server needs it. One thread at a time.
// Calls retry what is retryable, and fail with a CLOUD_ERROR or the supervisor's error.
#pragma once

#include "analysis/json.h"
#include "analysis/supervisor.h"
#include "cloud/error.h"

typedef struct Hetzner Hetzner;

// HCLOUD_TOKEN, else the token of the hcloud CLI's active context. Fails with CLOUD_ERROR_HETZNER_AUTH.
char *hetzner_find_token(GError **err);

// Finds the token and reads HCLOUD_ENDPOINT. Sends nothing yet. Borrows the supervisor.
Hetzner *hetzner_new(const Supervisor *supervisor, GError **err);
void hetzner_free(Hetzner *hetzner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hetzner, hetzner_free)

void hetzner_supervise(Hetzner *hetzner, const Supervisor *supervisor);

// Hetzner's time in Unix seconds, as its last reply gave it. Expiries and bills go by it, so that all the machines
// which share a project agree. A client that has sent nothing yet must be told the time.
double hetzner_time(const Hetzner *hetzner);
void hetzner_set_time(Hetzner *hetzner, double now);

// A copy of the environment in which a child process of ours reaches the same project.
GStrv hetzner_environment(const Hetzner *hetzner);

typedef struct {
    char *location;
    double hourly; // gross, with the IPv4 address
} HetznerPrice;

typedef struct {
    int cores;
    double memory; // GB
    bool dedicated;
    char *currency;
    GPtrArray *prices; // HetznerPrice, for each location that sells the type
} HetznerOffer;

void hetzner_offer_free(HetznerOffer *offer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HetznerOffer, hetzner_offer_free)

// Fails with CLOUD_ERROR_NOT_FOUND if there is no such server type.
HetznerOffer *hetzner_offer(Hetzner *hetzner, const char *type, GError **err);
double hetzner_offer_price(const HetznerOffer *offer, const char *location); // NaN if it is not sold there

// In the order in which they can be deleted.
typedef enum { HETZNER_SERVER, HETZNER_FIREWALL, HETZNER_SSH_KEY, HETZNER_KINDS } HetznerKind;

const char *hetzner_kind_name(HetznerKind kind); // "server", "firewall", "ssh_key"

// Every resource of that kind which the label selector matches, over all pages, as an array of the API's objects.
json_t *hetzner_list(Hetzner *hetzner, HetznerKind kind, const char *selector, GError **err);

// Creates what `request` describes, waits until it is ready, and returns the API's object. The request's name must be
// unique and its labels ours: after a lost reply they identify the resource, so that there is never a second one.
// CLOUD_ERROR_CAPACITY means that nothing exists, and that another location may do. After any other error the resource
// may exist.
json_t *hetzner_create(Hetzner *hetzner, HetznerKind kind, const json_t *request, GError **err);

// Whether some create was never answered, so that its resource may yet appear.
bool hetzner_in_doubt(const Hetzner *hetzner);

// How many orders for a server were accepted. Each may be billed for an hour, even if it did not start.
unsigned hetzner_servers_accepted(const Hetzner *hetzner);

// Replaces all of a resource's labels.
bool hetzner_relabel(Hetzner *hetzner, HetznerKind kind, gint64 id, const json_t *labels, GError **err);

// Deletes it, waiting out locks, and returns once it is gone. What is already gone is no error.
bool hetzner_destroy(Hetzner *hetzner, HetznerKind kind, gint64 id, GError **err);

// What a server type is, and what it costs where.
#include "cloud/hetzner/api.h"

#include <math.h>

static void price_free(void *data) {
    HetznerPrice *price = data;
    g_free(price->location);
    g_free(price);
}

void hetzner_offer_free(HetznerOffer *offer) {
    if (!offer)
        return;
    g_ptr_array_unref(offer->prices);
    g_free(offer->currency);
    g_free(offer);
}

static const json_t *item_with(const json_t *items, const char *key, const char *value) {
    for (size_t i = 0; i < json_array_size(items); i++)
        if (json_has_text(json_array_get(items, i), key, value))
            return json_array_get(items, i);
    return NULL;
}

// Prices are decimal strings. Zero if there is none.
static double hourly_in(const json_t *priced, const char *location) {
    const json_t *price = item_with(json_object_get(priced, "prices"), "location", location);
    const char *gross = json_get_text(json_object_get(price, "price_hourly"), "gross");
    return gross ? g_ascii_strtod(gross, NULL) : 0;
}

static bool is_withdrawn(const json_t *type, const char *location, double now) {
    const json_t *there = item_with(json_object_get(type, "locations"), "name", location);
    const char *text = json_get_text(json_object_get(there, "deprecation"), "unavailable_after");
    g_autoptr(GDateTime) end = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
    return end && (double)g_date_time_to_unix(end) < now;
}

static HetznerOffer *offer_from(const json_t *type, const json_t *pricing, double now) {
    const char *currency = json_get_text(pricing, "currency");
    const json_t *address = item_with(json_object_get(pricing, "primary_ips"), "type", "ipv4");
    const json_t *prices = json_object_get(type, "prices");
    HetznerOffer *offer = g_new0(HetznerOffer, 1);
    offer->cores = (int)json_get_integer(type, "cores");
    offer->memory = json_get_figure(type, "memory");
    offer->dedicated = json_has_text(type, "cpu_type", "dedicated");
    offer->currency = g_strdup(currency ? currency : "EUR");
    offer->prices = g_ptr_array_new_with_free_func(price_free);
    for (size_t i = 0; i < json_array_size(prices); i++) {
        const char *location = json_get_text(json_array_get(prices, i), "location");
        if (!location || is_withdrawn(type, location, now))
            continue;
        HetznerPrice price = {g_strdup(location), hourly_in(type, location) + hourly_in(address, location)};
        g_ptr_array_add(offer->prices, g_memdup2(&price, sizeof price));
    }
    return offer;
}

HetznerOffer *hetzner_offer(Hetzner *hetzner, const char *type, GError **err) {
    g_autoptr(json_t) types = hetzner_search(hetzner, "server_types", "name", type, err);
    const json_t *found = item_with(types, "name", type);
    if (types && !found) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND,
                    "Hetzner has no server type `%s`; `hcloud server-type list` prints those for `hetzner.type`", type);
        return NULL;
    }
    g_autoptr(HttpReply) reply = found ? hetzner_send(hetzner, "GET", NULL, err, "/pricing") : NULL;
    g_autoptr(json_t) result = reply ? hetzner_result(reply, err) : NULL;
    if (result)
        return offer_from(found, json_object_get(result, "pricing"), hetzner_time(hetzner));
    g_prefix_error(err, "asking for the price of %s: ", type);
    return NULL;
}

double hetzner_offer_price(const HetznerOffer *offer, const char *location) {
    for (guint i = 0; i < offer->prices->len; i++) {
        const HetznerPrice *price = offer->prices->pdata[i];
        if (g_strcmp0(price->location, location) == 0)
            return price->hourly;
    }
    return NAN;
}

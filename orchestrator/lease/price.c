// What a lease is, and what it costs.
#include "orchestrator/lease/state.h"

#include "orchestrator/error.h"

#include <math.h>

// Of the first location that sells the type and that the budget allows; else of the cheapest. NaN if none sells it.
static double expected_price(const Lease *lease, double budget) {
    const GPtrArray *locations = lease->config->hetzner.locations;
    double cheapest = NAN;
    for (guint i = 0; i < locations->len; i++) {
        double price = hetzner_offer_price(lease->offer, locations->pdata[i]);
        if (price <= budget)
            return price;
        cheapest = fmin(cheapest, price);
    }
    return cheapest;
}

static void fail_unsold(const Lease *lease, GError **err) {
    g_autoptr(GString) places = g_string_new(NULL);
    for (guint i = 0; i < lease->offer->prices->len; i++)
        g_string_append_printf(places, "%s%s", i ? ", " : "",
                               ((HetznerPrice *)lease->offer->prices->pdata[i])->location);
    g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG, "none of `hetzner.locations` sells %s; it is sold %s%s",
                lease->config->hetzner.type, places->len ? "in " : "nowhere", places->str);
}

Lease *lease_prepare(const Config *config, const Supervisor *supervisor, GError **err) {
    g_autoptr(Lease) lease = g_new0(Lease, 1);
    lease->config = config;
    lease->supervisor = supervisor;
    lease->cost_deadline = INFINITY;
    if (!(lease->hetzner = hetzner_new(supervisor, err)) ||
        !(lease->offer = hetzner_offer(lease->hetzner, config->hetzner.type, err)))
        return NULL;
    if (!isnan(expected_price(lease, INFINITY)))
        return g_steal_pointer(&lease);
    fail_unsold(lease, err);
    return NULL;
}

char *lease_describe(const Lease *lease) {
    return g_strdup_printf("Hetzner %s (%d %s cores, %g GB)%s%s", lease->config->hetzner.type, lease->offer->cores,
                           lease->offer->dedicated ? "dedicated" : "shared", lease->offer->memory,
                           lease->url ? " in " : "", lease->url ? lease->location : "");
}

const char *lease_currency(const Lease *lease) {
    return lease->offer->currency;
}

double lease_bill(double hourly, double seconds) {
    return hourly * fmax(1, ceil(seconds / HOUR));
}

double lease_estimate(const Lease *lease, double seconds) {
    return lease_bill(lease->hourly > 0 ? lease->hourly : expected_price(lease, INFINITY), seconds);
}

// A limit of exactly one hour's price must pay for that hour, however the decimals round.
static double generously(double money) {
    return money + 1e-9;
}

double lease_hours_paid_for(const Lease *lease, double hourly) {
    double limit = lease->terms.max_cost;
    return limit > 0 ? floor(generously(limit - lease->earlier_cost) / hourly) : INFINITY;
}

bool lease_check_budget(const Lease *lease, double max_cost, GError **err) {
    double budget = generously(max_cost - lease->earlier_cost), price = expected_price(lease, budget);
    if (max_cost <= 0 || price <= budget)
        return true;
    g_autofree char *spent = g_strdup_printf(", of which %.2f is spent,", lease->earlier_cost);
    g_set_error(err, RUN_ERROR, RUN_ERROR_COST_LIMIT, "the limit of %g %s%s does not pay for one hour of %s at %.4g",
                max_cost, lease_currency(lease), lease->earlier_cost > 0 ? spent : "", lease->config->hetzner.type,
                price);
    return false;
}

double lease_cost_deadline(const Lease *lease) {
    return lease->cost_deadline;
}

double lease_cost(const Lease *lease) {
    double end = lease->until > 0 ? lease->until : hetzner_time(lease->hetzner);
    return lease->earlier_cost + lease_bill(lease->hourly, end - lease->since);
}

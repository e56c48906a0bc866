// Beginning, keeping and ending a lease.
#include "orchestrator/lease/state.h"

#include "cloud/clock.h"
#include "cloud/wait.h"
#include "orchestrator/error.h"
#include "orchestrator/lease/kept.h"
#include "orchestrator/lease/sweep.h"
#include "orchestrator/lease/watchdog.h"

#include <math.h>

// In seconds.
enum {
    EXPIRY_GRACE = 15 * 60,
    WIND_UP = 5 * 60,   // for the report, the post and the delete, before an hour begins that is not paid for
    DELETION = 60,      // for the delete alone
    BOOT_PATIENCE = 150 // in poll intervals
};

void lease_free(Lease *lease) {
    if (!lease)
        return;
    if (lease->name)
        watchdog_leave(false);
    if (lease->private_key)
        explicit_bzero(lease->private_key, strlen(lease->private_key));
    hetzner_offer_free(lease->offer);
    hetzner_free(lease->hetzner);
    g_free(lease->run_id);
    g_free(lease->name);
    g_free(lease->location);
    g_free(lease->url);
    g_free(lease->private_key);
    g_free(lease->host_key);
    g_free(lease);
}

void lease_reap(Lease *lease) {
    g_autoptr(json_t) found = json_array();
    g_autoptr(GError) problem = NULL;
    bool swept = sweep(lease->hetzner, &(SweepFilter){.expired = true}, found, &problem);
    for (size_t i = 0; i < json_array_size(found); i++) {
        const json_t *item = json_array_get(found, i);
        if (json_has_text(item, "kind", "server") && json_get_flag(item, "deleted"))
            supervisor_notice(lease->supervisor, NOTICE_WARNING, "deleted a server that run %s left past its expiry",
                              json_get_text(item, "run"));
    }
    if (!swept && problem->domain == CLOUD_ERROR)
        supervisor_notice(lease->supervisor, NOTICE_WARNING, "expired servers may be left; try `jmhwhy reap`: %s",
                          problem->message);
}

// A valid host name, and another one for each attempt of a run.
static char *new_name(const char *run_id) {
    char *name = g_strdup_printf("jmhwhy-%.40s-%06x", run_id, g_random_int() & 0xffffff);
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
}

static bool begin(Lease *lease, GError **err) {
    double left = fmin(lease->terms.deadline - clock_now(), 366.0 * 24 * HOUR);
    lease->expires = (gint64)(hetzner_time(lease->hetzner) + left) + EXPIRY_GRACE;
    return store_lease_begun(lease->terms.store, lease->name, lease->expires, err) &&
           watchdog_start(lease->hetzner, lease->name, lease->expires, err);
}

static void start_meter(Lease *lease, const json_t *server) {
    const char *text = json_get_text(server, "created");
    g_autoptr(GDateTime) created = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
    if (created)
        lease->since = fmin(lease->since, (double)g_date_time_to_unix(created));
}

static bool aim_at(Lease *lease, const json_t *server, GError **err) {
    const char *address = json_get_text(json_object_get(json_object_get(server, "public_net"), "ipv4"), "ip");
    if (!address || !g_hostname_is_ip_address(address)) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_REFUSED, "Hetzner gave server %s no IPv4 address", lease->name);
        return false;
    }
    lease->url =
        g_strdup_printf("ssh://%s@%s:%d", lease->config->hetzner.ssh_user, address, lease->config->hetzner.ssh_port);
    lease->target = (SshTarget){.url = lease->url,
                                .private_key = lease->private_key,
                                .host_key = lease->host_key,
                                .boot_seconds = BOOT_PATIENCE * wait_interval()};
    return store_lease_server(lease->terms.store, lease->name, json_get_integer(server, "id"), address, err);
}

static bool move_expiry(Lease *lease, GError **err) {
    g_autoptr(json_t) labels = labels_new(lease->run_id, lease->name, lease->expires);
    for (HetznerKind kind = 0; kind < HETZNER_KINDS; kind++) {
        g_autoptr(json_t) resources = sweep_list(lease->hetzner, kind, &(SweepFilter){.lease = lease->name}, err);
        gint64 id = json_get_integer(json_array_get(resources, 0), "id");
        if (!resources || (id && !hetzner_relabel(lease->hetzner, kind, id, labels, err))) {
            g_prefix_error(err, "moving the expiry of %s: ", lease->name);
            return false;
        }
    }
    return true;
}

static bool keep(Lease *lease, GError **err) {
    if (!store_lease_kept(lease->terms.store, lease->name, lease->expires, err) ||
        !kept_keys_save(lease->name, &lease->target, err))
        return false;
    lease->kept = watchdog_keep(lease->expires);
    return true;
}

// The cost limit binds a kept server too, so it may bring the expiry forward.
static bool hold(Lease *lease, GError **err) {
    double paid_until = lease->since + lease_hours_paid_for(lease, lease->hourly) * HOUR;
    bool shortened = lease->terms.keep && paid_until - DELETION < (double)lease->expires;
    if (shortened)
        lease->expires = (gint64)(paid_until - DELETION);
    if (((shortened || lease->taken_over) && !move_expiry(lease, err)) || (lease->terms.keep && !keep(lease, err)))
        return false;
    // Only now, since it may stop the run at once.
    lease->cost_deadline = clock_now() + (paid_until - WIND_UP - hetzner_time(lease->hetzner));
    return true;
}

bool lease_rent(Lease *lease, const LeaseTerms *terms, GError **err) {
    if (!label_is_valid(terms->run_id)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the run's id `%s` cannot be a Hetzner label", terms->run_id);
        return false;
    }
    lease->terms = *terms;
    lease->terms.run_id = lease->run_id = g_strdup(terms->run_id);
    g_autoptr(json_t) server = lease_settle_earlier(lease, err);
    lease->taken_over = json_is_object(server);
    if (!server || (!lease->taken_over && !lease_check_budget(lease, terms->max_cost, err)))
        return false;
    if (!lease->taken_over)
        lease->name = new_name(lease->run_id);
    if (!begin(lease, err) || (!lease->taken_over && !(server = lease_order(lease, err))))
        return false;
    watchdog_name_server(json_get_integer(server, "id"));
    start_meter(lease, server);
    return aim_at(lease, server, err) && hold(lease, err);
}

const SshTarget *lease_target(const Lease *lease) {
    return &lease->target;
}

void lease_abort(void) {
    watchdog_abort();
}

static bool destroy(Lease *lease, GError **err) {
    Supervisor unstoppable = lease->supervisor ? *lease->supervisor : (Supervisor){0};
    unstoppable.may_continue = NULL;
    hetzner_supervise(lease->hetzner, &unstoppable);
    bool gone = sweep(lease->hetzner, &(SweepFilter){.lease = lease->name}, NULL, err);
    hetzner_supervise(lease->hetzner, lease->supervisor);
    return gone;
}

bool lease_end(Lease *lease, GError **err) {
    if (!lease->name || lease->ended)
        return true;
    g_autoptr(GError) problem = NULL;
    bool gone = !lease->kept && destroy(lease, &problem);
    watchdog_leave(gone && !hetzner_in_doubt(lease->hetzner));
    if (problem && !lease->location) { // no server was asked for, and keys and firewalls are free
        supervisor_notice(lease->supervisor, NOTICE_WARNING,
                          "a key or firewall named %s may be left for `jmhwhy reap`: %s", lease->name,
                          problem->message);
    } else if (problem) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_LEFTOVER,
                    "%s may still exist (%s). The watchdog keeps trying while this machine is up. To delete it:\n"
                    "  jmhwhy reap --run %s",
                    lease->name, problem->message, lease->run_id);
        return false;
    }
    lease->ended = true;
    if (gone) {
        lease->until = hetzner_time(lease->hetzner);
        kept_keys_remove(lease->name);
        // Without this record, --resume just looks again.
        store_lease_ended(lease->terms.store, lease->name, lease_cost(lease) - lease->earlier_cost, NULL);
    }
    return true;
}

char *lease_kept_advice(const Lease *lease) {
    if (!lease->kept)
        return NULL;
    g_autoptr(GDateTime) expiry = g_date_time_new_from_unix_utc(lease->expires);
    g_autofree char *time = g_date_time_format(expiry, "%F %H:%M UTC");
    g_autofree char *login = kept_login_command(lease->name, lease->url);
    g_autofree char *folder = g_shell_quote(lease->terms.store->folder);
    return g_strdup_printf("The server is kept until %s, at %.4g %s an hour.\n"
                           "  log in:     %s\n"
                           "  reuse it:   jmhwhy run --resume %s\n"
                           "  delete it:  jmhwhy reap --run %s\n",
                           time, lease->hourly, lease_currency(lease), login, folder, lease->run_id);
}

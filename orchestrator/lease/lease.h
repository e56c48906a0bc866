// A rented server's whole life. A run calls lease_prepare and lease_reap while nothing is paid for, then lease_rent,
// and at last lease_end, whatever happened in between. From before the first create until the confirmed delete, a
// watchdog process stands by to do the deleting if this process cannot.
// One thread at a time, except where noted. Times are those of clock_now; money is gross, in the account's currency.
#pragma once

#include "analysis/supervisor.h"
#include "orchestrator/config/config.h"
#include "orchestrator/store/leases.h"

typedef struct Lease Lease;
typedef struct SshTarget SshTarget;

// The free checks: the token works, and `hetzner.type` is sold in one of `hetzner.locations`. Only reads.
// Borrows both arguments.
Lease *lease_prepare(const Config *config, const Supervisor *supervisor, GError **err);

// Deletes nothing itself: whatever lease_end has not dealt with is now the watchdog's.
void lease_free(Lease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lease, lease_free)

// Such as "Hetzner ccx33 (8 dedicated cores, 32 GB)", with " in fsn1" once rented. The caller frees it.
char *lease_describe(const Lease *lease);
const char *lease_currency(const Lease *lease);

// What renting for that long would cost. Every started hour is billed.
double lease_estimate(const Lease *lease, double seconds);

// Fails with RUN_ERROR_COST_LIMIT if `max_cost` (0: no limit) does not pay for the first hour.
bool lease_check_budget(const Lease *lease, double max_cost, GError **err);

// Destroys what earlier runs left past its expiry. Trouble with that is a warning, and never stops this run.
void lease_reap(Lease *lease);

typedef struct {
    const char *run_id;
    RunStore *store; // borrowed until lease_end returns
    double deadline; // when the run must end; the server expires 15 minutes later
    double max_cost; // 0: no limit
    bool keep;       // once rented, the server stays until its expiry, however the run ends
} LeaseTerms;

// Takes over the server that the journal shows as kept, if it is still there; else rents one, in the first location
// that has capacity. Returns when the server is running, though its sshd may not be up yet. Call lease_end also after
// a failure.
bool lease_rent(Lease *lease, const LeaseTerms *terms, GError **err);

// After lease_rent: how to reach the server. Borrowed.
const SshTarget *lease_target(const Lease *lease);

// When the run must end with RUN_ERROR_COST_LIMIT for the server to be gone before an hour begins that `max_cost`
// does not cover. Infinite with no limit, or before lease_rent. Safe from any thread.
double lease_cost_deadline(const Lease *lease);

// What the run's servers have cost so far, those of earlier attempts included.
double lease_cost(const Lease *lease);

// Has the watchdog send the delete now, unless the server is to be kept. Async-signal-safe, and harmless at any time.
void lease_abort(void);

// Deletes the server, the firewall and the key, and confirms that they are gone; or, with `keep`, leaves them to the
// watchdog. Ignores the supervisor's wish to stop, and is safe to repeat. Fails with RUN_ERROR_LEFTOVER.
bool lease_end(Lease *lease, GError **err);

// After lease_end: lines that tell how to log in to the kept server, reuse it and delete it. NULL if none was kept.
char *lease_kept_advice(const Lease *lease);

// The process that destroys a lease when its run cannot. It is a second jmhwhy, in a session of its own, joined to the
// run by a socket: when that closes before the watchdog was dismissed, the run is over, however it ended.
// A process has one watchdog at a time. Telling it something does nothing if there is none.
#pragma once

#include "cloud/hetzner/hetzner.h"

// Returns once the watchdog is ready to act. Even beside a living run, it acts at `expires`, by Hetzner's clock.
bool watchdog_start(const Hetzner *hetzner, const char *lease, gint64 expires, GError **err);

// Whether a create is unanswered. If the run ends in doubt, the watchdog stays a while for what may yet appear.
void watchdog_doubt(bool in_doubt);

// The server's id spares it a look-up.
void watchdog_name_server(gint64 id);

// From now on it acts at `expires` only, and only if no later run has moved the expiry label.
// False if that is too late, since watchdog_abort came first.
bool watchdog_keep(gint64 expires);

// Has it destroy the lease now, unless that is kept. Async-signal-safe.
void watchdog_abort(void);

// Closes the socket. Unless `all_gone`, the watchdog takes over.
void watchdog_leave(bool all_gone);

// The watchdog's own life, with the socket as its standard input. False if it had to give up.
bool watchdog_serve(const char *lease, gint64 expires, gint64 now, GError **err);

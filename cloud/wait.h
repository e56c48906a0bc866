// How long to wait for web services. Our own pauses and deadlines are multiples of one of two settings.
#pragma once

#include "analysis/supervisor.h"

// JMHWHY_POLL_INTERVAL, else 2: the seconds between two looks at something that is under way.
double wait_interval(void);

// JMHWHY_HTTP_TIMEOUT, else 30: the seconds that one request may take.
double wait_timeout(void);

// What g_get_monotonic_time will read after that many seconds.
gint64 wait_deadline(double seconds);

// Sleeps, but fails as soon as the supervisor ends the work.
bool wait_sleep(const Supervisor *supervisor, double seconds, GError **err);

// The pause after failed attempt number `attempt`, from 1: it doubles each time, up to a cap, with jitter.
double wait_backoff(int attempt);

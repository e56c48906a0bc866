// How long to wait for web services. Our own pauses and deadlines are multiples of one of two settings.
#pragma once

#include "analysis/supervisor.h"

// JMHWHY_POLL_INTERVAL, else 2: the seconds between two looks at something that is under way.
double pace_interval(void);

// JMHWHY_HTTP_TIMEOUT, else 30: the seconds that one request may take.
double pace_timeout(void);

double pace_clock(void);     // monotonic seconds
double pace_unix_time(void); // wall-clock seconds

// Sleeps, but fails as soon as the supervisor ends the work.
bool pace_sleep(const Supervisor *supervisor, double seconds, GError **err);

// The pause after failed attempt number `attempt`, from 1: it doubles each time, up to a cap, with jitter.
double pace_backoff(int attempt);

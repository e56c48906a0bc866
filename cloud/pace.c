#include "cloud/pace.h"

#include <math.h>

static double setting(const char *name, double fallback) {
    const char *text = g_getenv(name);
    double seconds = text ? g_ascii_strtod(text, NULL) : 0;
    return seconds >= 0.001 && seconds <= 3600 ? seconds : fallback;
}

double pace_interval(void) {
    return setting("JMHWHY_POLL_INTERVAL", 2);
}

double pace_timeout(void) {
    return setting("JMHWHY_HTTP_TIMEOUT", 30);
}

double pace_clock(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

double pace_unix_time(void) {
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

bool pace_sleep(const Supervisor *supervisor, double seconds, GError **err) {
    double end = pace_clock() + seconds;
    while (supervisor_may_continue(supervisor, err)) {
        double left = end - pace_clock();
        if (left <= 0)
            return true;
        g_usleep((gulong)(fmin(left, 0.1) * G_USEC_PER_SEC));
    }
    return false;
}

double pace_backoff(int attempt) {
    return pace_interval() * fmin(ldexp(0.25, attempt), 30) * g_random_double_range(0.5, 1);
}

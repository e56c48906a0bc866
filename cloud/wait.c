#include "cloud/wait.h"

#include <math.h>

static double setting(const char *name, double fallback) {
    const char *text = g_getenv(name);
    double seconds = text ? g_ascii_strtod(text, NULL) : 0;
    return seconds >= 0.001 && seconds <= 3600 ? seconds : fallback;
}

double wait_interval(void) {
    return setting("JMHWHY_POLL_INTERVAL", 2);
}

double wait_timeout(void) {
    return setting("JMHWHY_HTTP_TIMEOUT", 30);
}

gint64 wait_deadline(double seconds) {
    return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

bool wait_sleep(const Supervisor *supervisor, double seconds, GError **err) {
    for (gint64 end = wait_deadline(seconds); supervisor_may_continue(supervisor, err);) {
        gint64 left = end - g_get_monotonic_time();
        if (left <= 0)
            return true;
        g_usleep(MIN(left, 100 * G_TIME_SPAN_MILLISECOND));
    }
    return false;
}

double wait_backoff(int attempt) {
    return wait_interval() * fmin(ldexp(0.25, attempt), 30) * g_random_double_range(0.5, 1);
}

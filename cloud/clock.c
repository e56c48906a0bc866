#include "cloud/clock.h"

#include <glib.h>
#include <time.h>

static double since_boot(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double clock_now(void) {
    static gsize known;
    static double booted;
    if (g_once_init_enter(&known)) {
        booted = (double)g_get_real_time() / G_USEC_PER_SEC - since_boot();
        g_once_init_leave(&known, 1);
    }
    return booted + since_boot();
}

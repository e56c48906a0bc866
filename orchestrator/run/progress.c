#include "orchestrator/run/progress.h"

#include "analysis/text/plain.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static GMutex lock;
static gint64 started;
static bool status_shown;

// 0 unless stderr is a terminal that can rewrite a line.
static int terminal_width(void) {
    struct winsize size = {0};
    if (g_strcmp0(g_getenv("TERM"), "dumb") == 0 || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

static void G_GNUC_PRINTF(2, 0) print(bool passing, const char *format, va_list args) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    started = started ? started : g_get_monotonic_time();
    int seconds = (int)((g_get_monotonic_time() - started) / G_USEC_PER_SEC), width = passing ? terminal_width() : 0;
    g_autofree char *text = g_strdup_vprintf(format, args);
    g_autofree char *stamped = g_strdup_printf("[%2d:%02d] %s", seconds / 60, seconds % 60, text);
    g_autofree char *line = plain_text(stamped);
    if (width > 0 && g_utf8_strlen(line, -1) >= width)
        *g_utf8_offset_to_pointer(line, width - 1) = '\0';
    if (width > 0)
        g_strdelimit(line, "\n\t", ' ');
    fprintf(stderr, "%s%s%s", status_shown ? ERASE_LINE : "", line, width > 0 ? "" : "\n");
    status_shown = width > 0;
}

void progress_say(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print(false, format, args);
    va_end(args);
}

void progress_status(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print(true, format, args);
    va_end(args);
}

void progress_clear(void) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    if (status_shown)
        fputs(ERASE_LINE, stderr);
    status_shown = false;
}

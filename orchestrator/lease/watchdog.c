// The run's end of the socket. Each message is a line: a word and a number.
#include "orchestrator/lease/watchdog.h"

#include "orchestrator/error.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

enum { START_SECONDS = 60 };

// Global, since a signal handler needs them.
static atomic_int channel = -1;
static atomic_bool aborted;

static void start_session(G_GNUC_UNUSED void *data) {
    setsid(); // beyond the reach of Ctrl-C, a closed terminal, and a signal to the run's process group
}

static bool spawn(const Hetzner *hetzner, const char *lease, gint64 expires, int socket, GError **err) {
    g_autofree char *expiry = g_strdup_printf("%" G_GINT64_FORMAT, expires);
    g_autofree char *now = g_strdup_printf("%" G_GINT64_FORMAT, (gint64)hetzner_time(hetzner));
    // This very program, even if an upgrade has replaced its file.
    const char *argv[] = {"/proc/self/exe", "jmhwhy", "watchdog", lease, expiry, now, NULL};
    // By this variable an Actions runner finds the processes to kill at the end of a job.
    g_auto(GStrv) environment = g_environ_unsetenv(hetzner_environment(hetzner), "RUNNER_TRACKING_ID");
    GSpawnFlags flags = G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_fds("/", (char **)argv, environment, flags, start_session, NULL, NULL, socket, -1, -1,
                                  err);
}

static bool hear_ready(int socket) {
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = START_SECONDS}, sizeof(struct timeval));
    char byte = 0;
    return TEMP_FAILURE_RETRY(read(socket, &byte, 1)) == 1;
}

bool watchdog_start(const Hetzner *hetzner, const char *lease, gint64 expires, GError **err) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_WATCHDOG, "cannot start the watchdog: %s", g_strerror(errno));
        return false;
    }
    g_autoptr(GError) problem = NULL;
    bool spawned = spawn(hetzner, lease, expires, ends[1], &problem);
    close(ends[1]);
    if (spawned && hear_ready(ends[0])) {
        aborted = false;
        channel = ends[0];
        return true;
    }
    close(ends[0]);
    g_set_error(err, RUN_ERROR, RUN_ERROR_WATCHDOG, "cannot start the watchdog: %s",
                problem ? problem->message : "it did not answer");
    return false;
}

static void send_line(const char *line) {
    send(channel, line, strlen(line), MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void tell(const char *word, gint64 number) {
    g_autofree char *line = g_strdup_printf("%s %" G_GINT64_FORMAT "\n", word, number);
    send_line(line);
}

void watchdog_doubt(bool in_doubt) {
    tell("doubt", in_doubt);
}

void watchdog_name_server(gint64 id) {
    tell("server", id);
}

bool watchdog_keep(gint64 expires) {
    if (!aborted)
        tell("keep", expires);
    return !aborted;
}

void watchdog_abort(void) {
    int saved = errno;
    aborted = true;
    send_line("abort 1\n");
    errno = saved;
}

void watchdog_leave(bool all_gone) {
    tell("gone", all_gone);
    int socket = atomic_exchange(&channel, -1);
    if (socket >= 0)
        close(socket);
}

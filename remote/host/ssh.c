// A host over SSH: one connection, a channel for each command, and a new connection when that one dies.
// Nothing here blocks in libssh, whose own time-outs cannot tell a quiet command from a dead link.
#include "remote/error.h"
#include "remote/host/capture.h"
#include "remote/host/login.h"

#include <libssh/callbacks.h>
#include <libssh/server.h>
#include <string.h>

enum { RECONNECT_PATIENCES = 20, PROBES_A_PATIENCE = 6, WRITE_CHUNK = 1 << 18, MOST_RERUNS = 20 };

typedef struct {
    Host base;
    SshTarget target; // owns its strings
    double patience, retry_pause;
    GTimer *timer;
    char *heartbeat_line;
    // Of the present connection, if there is one:
    ssh_session session;
    ssh_event events;
    ssh_channel heartbeat;
    struct ssh_counter_struct traffic;
    guint64 bytes_heard;
    double heard, probed, beaten; // when, by the timer
} SshHost;

// A command that is running.
typedef struct {
    Capture *capture;
    GError *problem;
    int status;
    bool closed;
} Running;

static double seconds_from(const char *variable, double otherwise) {
    const char *text = g_getenv(variable);
    double seconds = text ? g_ascii_strtod(text, NULL) : 0;
    return seconds > 0 ? seconds : otherwise;
}

static void hang_up(SshHost *host) {
    g_clear_pointer(&host->events, ssh_event_free);
    if (host->session)
        ssh_disconnect(host->session);
    g_clear_pointer(&host->session, ssh_free); // with its channels
    host->heartbeat = NULL;
}

static bool lost(const SshHost *host, const char *how, GError **err) {
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_CONNECTION, "the connection to %s %s", host->base.name, how);
    return false;
}

// Waits a moment for packets, and keeps both ends sure that the other is there.
static bool pump(SshHost *host, int milliseconds, GError **err) {
    ssh_event_dopoll(host->events, milliseconds);
    if (!ssh_is_connected(host->session) || ssh_get_status(host->session) & (SSH_CLOSED | SSH_CLOSED_ERROR))
        return lost(host, "was dropped", err);
    double now = g_timer_elapsed(host->timer, NULL);
    if (host->traffic.in_bytes != host->bytes_heard) {
        host->bytes_heard = host->traffic.in_bytes;
        host->heard = now;
    }
    if (now - host->heard > host->patience)
        return lost(host, "fell silent", err);
    if (now - MAX(host->heard, host->probed) > host->patience / PROBES_A_PATIENCE) {
        host->probed = now;
        ssh_send_keepalive(host->session);
    }
    if (host->heartbeat && now - host->beaten > host->patience) {
        host->beaten = now;
        ssh_channel_write(host->heartbeat, "\n", 1);
    }
    return true;
}

static bool start_command(SshHost *host, ssh_channel channel, const char *line, const Capture *capture, GError **err) {
    host->heard = g_timer_elapsed(host->timer, NULL); // nobody listened while no command ran
    int state = channel ? SSH_OK : SSH_ERROR;
    for (int step = 0; state != SSH_ERROR && step < 2; step += state == SSH_OK) {
        state = step == 0 ? ssh_channel_open_session(channel) : ssh_channel_request_exec(channel, line);
        if (state == SSH_AGAIN && (!pump(host, WAIT_SLICE_MS, err) || !capture_may_continue(capture, err)))
            return false;
    }
    return state == SSH_OK || lost(host, "took no command", err);
}

static bool start_heartbeat(SshHost *host, GError **err) {
    g_auto(Capture) capture = {0};
    HostCommand command = {0};
    ssh_channel channel = ssh_channel_new(host->session);
    if (!capture_begin(&capture, &host->base, &command, err) ||
        !start_command(host, channel, host->heartbeat_line, &capture, err))
        return false;
    host->heartbeat = channel;
    host->beaten = 0;
    return true;
}

static bool connect_once(SshHost *host, GError **err) {
    if (!(host->session = login_attempt(&host->base, &host->target, host->patience, err)))
        return false;
    ssh_set_counters(host->session, &host->traffic, NULL);
    host->events = ssh_event_new();
    ssh_event_add_session(host->events, host->session);
    if (!host->heartbeat_line || start_heartbeat(host, err))
        return true;
    hang_up(host);
    return false;
}

// While a server boots, any refusal may pass. Later only a network failure may.
static bool connect_within(SshHost *host, double seconds, bool booting, GError **err) {
    for (double end = g_timer_elapsed(host->timer, NULL) + seconds;;) {
        g_autoptr(GError) problem = NULL;
        if (connect_once(host, &problem))
            return true;
        bool may_pass = problem->domain == REMOTE_ERROR && (booting || problem->code == REMOTE_ERROR_CONNECTION);
        if (!may_pass || g_timer_elapsed(host->timer, NULL) >= end) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (!host_pause(&host->base, host->retry_pause, err))
            return false;
    }
}

static int on_data(G_GNUC_UNUSED ssh_session session, G_GNUC_UNUSED ssh_channel channel, void *data, uint32_t size,
                   int is_error, void *context) {
    Running *running = context;
    if (!running->problem)
        capture_add(running->capture, is_error, data, size, &running->problem);
    return size;
}

static void on_status(G_GNUC_UNUSED ssh_session session, G_GNUC_UNUSED ssh_channel channel, int status, void *context) {
    ((Running *)context)->status = status;
}

static void on_close(G_GNUC_UNUSED ssh_session session, G_GNUC_UNUSED ssh_channel channel, void *context) {
    ((Running *)context)->closed = true;
}

// Sends what the window and the socket take now. Returns whether more could go at once.
static bool feed(const SshHost *host, ssh_channel channel, Capture *capture) {
    size_t size = MIN(MIN(capture->input_left, ssh_channel_window_size(channel)), WRITE_CHUNK);
    if (size == 0 || ssh_get_poll_flags(host->session) & SSH_WRITE_PENDING)
        return false;
    int sent = ssh_channel_write(channel, capture->input, size);
    if (sent <= 0)
        return false;
    capture->input += sent;
    capture->input_left -= sent;
    return true;
}

static bool follow(SshHost *host, ssh_channel channel, Running *running, GError **err) {
    for (bool input_ended = false; !running->closed && !running->problem;) {
        bool busy = feed(host, channel, running->capture);
        if (!input_ended && running->capture->input_left == 0) {
            input_ended = busy = true;
            ssh_channel_send_eof(channel);
        }
        if (running->closed)
            break;
        if (!capture_may_continue(running->capture, err) || !pump(host, busy ? 0 : WAIT_SLICE_MS, err))
            return false;
    }
    if (!running->problem)
        return true;
    g_propagate_error(err, g_steal_pointer(&running->problem));
    return false;
}

static bool run_once(SshHost *host, const HostCommand *command, HostResult *result, GError **err) {
    g_auto(Capture) capture = {0};
    if (!capture_begin(&capture, &host->base, command, err))
        return false;
    Running running = {.capture = &capture, .status = -1};
    struct ssh_channel_callbacks_struct callbacks = {.userdata = &running,
                                                     .channel_data_function = on_data,
                                                     .channel_exit_status_function = on_status,
                                                     .channel_close_function = on_close};
    ssh_callbacks_init(&callbacks);
    ssh_channel channel = ssh_channel_new(host->session);
    ssh_set_channel_callbacks(channel, &callbacks);
    g_autofree char *line = host_shell_line(command->argv);
    bool ok = start_command(host, channel, line, &capture, err) && follow(host, channel, &running, err);
    if (!ok && channel && ssh_channel_is_open(channel))
        ssh_channel_request_send_signal(channel, "KILL");
    ssh_remove_channel_callbacks(channel, &callbacks);
    ssh_channel_free(channel);
    g_clear_error(&running.problem);
    return ok && capture_finish(&capture, running.status, result, err);
}

static bool over_ssh_exec(Host *base, const HostCommand *command, HostResult *result, GError **err) {
    SshHost *host = (SshHost *)base;
    for (int reruns = 0;; reruns++) {
        if (!host->session && command->last)
            return lost(host, "is gone", err);
        if (!host->session && !connect_within(host, RECONNECT_PATIENCES * host->patience, false, err))
            return false;
        double started = g_timer_elapsed(host->timer, NULL);
        g_autoptr(GError) problem = NULL;
        if (run_once(host, command, result, &problem))
            return true;
        bool dropped = g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_CONNECTION);
        if (dropped)
            hang_up(host);
        if (g_timer_elapsed(host->timer, NULL) - started >
            2 * host->patience) // it was working, so this is no endless repeat
            reruns = 0;
        if (!dropped || command->last || reruns == MOST_RERUNS) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        supervisor_notice(base->supervisor, NOTICE_RETRY, "%s; reconnecting", problem->message);
    }
}

static bool over_ssh_heartbeat(Host *base, const char *const *argv, GError **err) {
    SshHost *host = (SshHost *)base;
    g_free(host->heartbeat_line);
    host->heartbeat_line = host_shell_line(argv);
    g_clear_pointer(&host->heartbeat, ssh_channel_free);
    if (host->session && start_heartbeat(host, NULL))
        return true;
    hang_up(host);
    return connect_within(host, RECONNECT_PATIENCES * host->patience, false, err);
}

static void over_ssh_free(Host *base) {
    SshHost *host = (SshHost *)base;
    hang_up(host);
    if (host->target.private_key)
        explicit_bzero((char *)host->target.private_key, strlen(host->target.private_key));
    g_free((char *)host->target.private_key);
    g_free((char *)host->target.host_key);
    g_free((char *)host->target.url);
    g_free(host->heartbeat_line);
    g_timer_destroy(host->timer);
    g_free(host);
}

Host *host_ssh_connect(const SshTarget *target, const Supervisor *supervisor, GError **err) {
    static const HostOps OPS = {.exec = over_ssh_exec, .heartbeat = over_ssh_heartbeat, .free = over_ssh_free};
    double patience = seconds_from("JMHWHY_SSH_PATIENCE", 30);
    SshHost *host = g_new(SshHost, 1);
    // The host outwaits us: noticing the silence, and the last attempt, take a patience or two each.
    *host = (SshHost){.base = {&OPS, supervisor, g_strdup(target->url), NULL, (RECONNECT_PATIENCES + 4) * patience},
                      .target = {g_strdup(target->url), g_strdup(target->private_key), g_strdup(target->host_key), 0},
                      .timer = g_timer_new(),
                      .patience = patience,
                      .retry_pause = seconds_from("JMHWHY_POLL_INTERVAL", 2)};
    g_autoptr(Host) base = &host->base;
    return connect_within(host, target->boot_seconds, true, err) ? g_steal_pointer(&base) : NULL;
}

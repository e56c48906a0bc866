// The watchdog's end of the socket: the process itself.
#include "orchestrator/lease/watchdog.h"

#include "analysis/text/plain.h"
#include "cloud/wait.h"
#include "orchestrator/lease/kept.h"
#include "orchestrator/lease/sweep.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    DOUBT_SWEEPS = 12,       // made after an unanswered create,
    DOUBT_PAUSE = 5,         // this many poll intervals apart
    PERSISTENCE = 24 * 3600, // seconds of trying while the API fails
};

typedef struct {
    Hetzner *hetzner;
    const char *lease;
    gint64 expires, server;
    bool in_doubt, kept, must_abort, all_gone;
} Watch;

// Nobody sees this process, so what it does goes to a file.
static void write_log(const Watch *watch, const char *text) {
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "jmhwhy", NULL);
    g_autofree char *path = g_build_filename(folder, "watchdog.log", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ"), *plain = plain_text(text);
    g_mkdir_with_parents(folder, 0700);
    FILE *log = fopen(path, "ae");
    if (log) {
        fprintf(log, "%s %s: %s\n", time, watch->lease, plain);
        fclose(log);
    }
}

static void obey(Watch *watch, const char *line) {
    const char *space = strchr(line, ' ');
    gint64 number = space ? g_ascii_strtoll(space, NULL, 10) : 0;
    if (g_str_has_prefix(line, "doubt "))
        watch->in_doubt = number;
    else if (g_str_has_prefix(line, "server "))
        watch->server = number;
    else if (g_str_has_prefix(line, "abort "))
        watch->must_abort = !watch->kept;
    else if (g_str_has_prefix(line, "gone "))
        watch->all_gone = number;
    else if (g_str_has_prefix(line, "keep ")) {
        watch->kept = true;
        watch->expires = number;
    }
}

// Waits a second at most, so that the time is looked at soon after a suspend. False once the run has ended.
static bool listen_to_run(Watch *watch, GString *unread) {
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 1000) <= 0)
        return true;
    char bytes[256];
    ssize_t size = TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes, sizeof bytes));
    g_string_append_len(unread, bytes, MAX(size, 0));
    for (char *end; (end = strchr(unread->str, '\n')); g_string_erase(unread, 0, end + 1 - unread->str))
        obey(watch, unread->str);
    return size > 0;
}

static bool is_expired(const Watch *watch) {
    return hetzner_time(watch->hetzner) >= (double)watch->expires;
}

static bool destroy(Watch *watch, GError **err) {
    if (watch->server && !watch->kept && hetzner_destroy(watch->hetzner, HETZNER_SERVER, watch->server, NULL))
        watch->server = 0;
    return sweep(watch->hetzner, &(SweepFilter){.lease = watch->lease, .expired = watch->kept}, NULL, err);
}

// One attempt is enough here, since the end of the run brings more.
static void follow_run(Watch *watch) {
    g_autoptr(GString) unread = g_string_new(NULL);
    bool saw_expiry = false;
    while (listen_to_run(watch, unread)) {
        bool overdue = !saw_expiry && is_expired(watch);
        if (watch->must_abort || overdue)
            destroy(watch, NULL);
        if (overdue)
            write_log(watch, "expired before its run ended");
        saw_expiry |= overdue;
        watch->must_abort = false;
    }
}

// Whoever destroys a kept lease from this machine removes its keys. That is the cue to ask whether the wait is over.
static void await_expiry(const Watch *watch) {
    signal(SIGTERM, SIG_DFL); // it must not hold up a shutdown for hours
    bool had_keys = true;
    for (;;) {
        if (is_expired(watch) || (had_keys && !(had_keys = kept_keys_exist(watch->lease)))) {
            g_autoptr(json_t) servers =
                sweep_list(watch->hetzner, HETZNER_SERVER, &(SweepFilter){.lease = watch->lease}, NULL);
            if ((servers && json_array_size(servers) == 0) || is_expired(watch)) // by the time in that reply
                return;
        }
        wait_sleep(NULL, MIN(wait_interval(), 2), NULL);
    }
}

static bool insist(Watch *watch, GError **err) {
    gint64 deadline = wait_deadline(PERSISTENCE);
    for (int attempt = 1;; attempt++) {
        g_autoptr(GError) problem = NULL;
        if (destroy(watch, &problem))
            return true;
        if ((attempt & (attempt - 1)) == 0)
            write_log(watch, problem->message);
        if (g_get_monotonic_time() > deadline) {
            write_log(watch, "giving up; `jmhwhy reap` must delete it");
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        wait_sleep(NULL, wait_backoff(attempt), NULL);
    }
}

static bool take_over(Watch *watch, GError **err) {
    if (watch->kept)
        await_expiry(watch);
    for (int more = watch->in_doubt ? DOUBT_SWEEPS : 0; insist(watch, err); more--) {
        if (more == 0) {
            write_log(watch, watch->kept ? "nothing expired is left" : "nothing is left");
            return true;
        }
        wait_sleep(NULL, DOUBT_PAUSE * wait_interval(), NULL);
    }
    return false;
}

bool watchdog_serve(const char *lease, gint64 expires, gint64 now, GError **err) {
    prctl(PR_SET_NAME, "jmhwhy-watchdog"); // so that `killall jmhwhy` spares it
    // Whatever sends these to all processes ends the run as well, and then there is work to do.
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    g_autoptr(Hetzner) hetzner = hetzner_new(NULL, err);
    if (!hetzner)
        return false;
    hetzner_set_time(hetzner, (double)now);
    Watch watch = {.hetzner = hetzner, .lease = lease, .expires = expires};
    if (write(STDIN_FILENO, "\n", 1) == 1)
        follow_run(&watch);
    return watch.all_gone || take_over(&watch, err);
}

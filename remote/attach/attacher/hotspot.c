// HotSpot's attach protocol: a socket in the JVM's /tmp, which it opens when it gets SIGQUIT and finds a certain file.
#include "remote/attach/attacher/attacher.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { SECONDS_TO_LISTEN = 10, SECONDS_TO_REPLY = 120 };

// The working folder is the JVM's /tmp. Containers may share that and an id, so the peer is checked.
static int open_socket(const Process *process) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, ".java_pid%d", process->inner_pid);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct timeval patience = {.tv_sec = SECONDS_TO_REPLY};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    struct ucred peer = {0};
    if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 && peer.pid == process->pid)
        return fd;
    close(fd);
    return -1;
}

static bool is_listening(const Process *process) {
    int fd = open_socket(process);
    return fd >= 0 && close(fd) == 0;
}

// SIGQUIT ends a process that has no handler, and means "shut down" to some that only embed a JVM. Early JDKs give
// their threads no names, but map a file of counters once they run.
static bool check_may_signal(const Process *process) {
    if (process_was_given(process, "-XX:+DisableAttachMechanism"))
        return fail("attach_failed", "the JVM runs with -XX:+DisableAttachMechanism");
    bool named = process_has_thread(process, "VM Thread");
    bool dispatches =
        named ? process_has_thread(process, "Signal Dispatch") : strstr(process->maps.data, "/hsperfdata_") != NULL;
    if (!dispatches || !process_catches(process, SIGQUIT) || process_was_given(process, "-Xrs"))
        return fail("attach_failed", "the JVM does not listen for the signal that begins an attach; it may be "
                                     "starting, or run with -Xrs and have lost its socket");
    return true;
}

bool hotspot_connect(const Process *process) {
    int tmp = process_folder(process, "tmp");
    if (tmp < 0 || fchdir(tmp) != 0)
        return fail("attach_failed", "cannot enter the JVM's /tmp: %s", strerror(errno));
    if (is_listening(process))
        return true;
    if (!check_may_signal(process))
        return false;
    char trigger[32];
    snprintf(trigger, sizeof trigger, ".attach_pid%d", process->inner_pid);
    int file = open(trigger, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0)
        return fail("attach_failed", "cannot write to the JVM's /tmp: %s", strerror(errno));
    close(file);
    bool listening = false, signalled = process_is_alive(process) && kill(process->pid, SIGQUIT) == 0;
    // Without the file the signal would print a thread dump, so this wait is never cut short.
    for (double end = clock_seconds() + SECONDS_TO_LISTEN;
         signalled && !listening && clock_seconds() < end && process_is_alive(process);
         listening = is_listening(process))
        usleep(20000);
    unlink(trigger);
    return listening || fail("attach_failed", "the JVM did not open its attach socket within %d s", SECONDS_TO_LISTEN);
}

Text hotspot_command(const Process *process, const char *command, const char *first, const char *second,
                     const char *third) {
    int fd = open_socket(process);
    if (fd >= 0)
        dprintf(fd, "1%c%s%c%s%c%s%c%s%c", 0, command, 0, first, 0, second, 0, third, 0);
    return read_to_end(fd);
}

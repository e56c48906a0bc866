// This machine as a host.
#include "remote/error.h"
#include "remote/host/capture.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, SHORTEST_SECRET = 8 };

// Our ends of a command's streams are sockets, since those can be written without risking SIGPIPE.
typedef struct {
    pid_t pid; // also of its process group; 0 once it was waited for
    struct pollfd streams[STREAMS];
} Child;

typedef struct {
    Host base;
    GStrv environment;
    Child heartbeat;
} LocalHost;

static const Child NO_CHILD = {.streams = {{.fd = -1}, {.fd = -1}, {.fd = -1}}};

static bool is_secret(const char *variable) {
    return g_regex_match_simple("^(GITHUB_|GH_|HCLOUD_|HETZNER_|AWS_|ACTIONS_|INPUT_)\\w*(TOKEN|KEY|KEY_ID)=", variable,
                                G_REGEX_RAW, 0);
}

// What leads to a secret, would let a build write to the Actions job, or would turn git on the user's repository.
static bool is_private(const char *variable) {
    return g_regex_match_simple("^((HCLOUD|HETZNER|ACTIONS|INPUT)_.*|SSH_AUTH_SOCK|SSH_AGENT_PID|"
                                "GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)|"
                                "GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE))=",
                                variable, G_REGEX_RAW, 0);
}

static GStrv environment_without_secrets(void) {
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GPtrArray) secrets = g_ptr_array_new();
    for (char **variable = all; *variable; variable++)
        if (is_secret(*variable) && strlen(strchr(*variable, '=') + 1) >= SHORTEST_SECRET)
            g_ptr_array_add(secrets, strchr(*variable, '=') + 1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **variable = all; *variable; variable++) {
        bool hidden = is_secret(*variable) || is_private(*variable);
        for (guint i = 0; i < secrets->len; i++) // a copy under another name
            hidden = hidden || strstr(*variable, secrets->pdata[i]);
        if (!hidden)
            g_strv_builder_add(kept, *variable);
    }
    return g_strv_builder_end(kept);
}

static void close_stream(struct pollfd *stream) {
    if (stream->fd >= 0)
        close(stream->fd);
    stream->fd = -1;
}

static void child_clear(Child *child) {
    if (child->pid) {
        kill(-child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
    }
    for (int i = 0; i < STREAMS; i++)
        close_stream(&child->streams[i]);
    child->pid = 0;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Child, child_clear)

// In a session of its own, the child does not hear the terminal's Ctrl-C: what ends is our decision.
static int spawn(pid_t *pid, const char *const *argv, GStrv environment, const int streams[STREAMS]) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&files, streams[i], i);
    posix_spawn_file_actions_addclosefrom_np(&files, STREAMS);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int problem = posix_spawnp(pid, argv[0], &files, &attributes, (char **)argv, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return problem;
}

static bool child_start(Child *child, const LocalHost *host, const char *const *argv, GError **err) {
    // Through a shell, a missing program gives status 127 and a message, as it does over SSH.
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/bin/sh", "-c", "exec \"$@\"", "sh", NULL);
    g_strv_builder_addv(builder, (const char **)argv);
    g_auto(GStrv) wrapped = g_strv_builder_end(builder);

    int theirs[STREAMS] = {-1, -1, -1}, problem = 0;
    for (int i = 0; i < STREAMS && !problem; i++) {
        int pair[2] = {-1, -1};
        problem = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0 ? 0 : errno;
        child->streams[i] = (struct pollfd){.fd = pair[0], .events = i == STDIN_FILENO ? POLLOUT : POLLIN};
        theirs[i] = pair[1];
    }
    if (!problem)
        problem = spawn(&child->pid, g_str_equal(argv[0], "sh") ? argv : (const char *const *)wrapped,
                        host->environment, theirs);
    for (int i = 0; i < STREAMS && theirs[i] >= 0; i++)
        close(theirs[i]);
    if (problem)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_COMMAND, "cannot start %s: %s", argv[0], g_strerror(problem));
    return !problem;
}

static void feed(struct pollfd *stream, Capture *capture) {
    ssize_t sent = send(stream->fd, capture->input, capture->input_left, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent > 0) {
        capture->input += sent;
        capture->input_left -= sent;
    }
    if (capture->input_left == 0 || (sent < 0 && errno != EAGAIN && errno != EINTR))
        close_stream(stream);
}

static bool drain(struct pollfd *stream, bool is_error, Capture *capture, GError **err) {
    char chunk[1 << 16];
    ssize_t size = recv(stream->fd, chunk, sizeof chunk, MSG_DONTWAIT);
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
        close_stream(stream);
    return size <= 0 || capture_add(capture, is_error, chunk, size, err);
}

static bool local_exec(Host *base, const HostCommand *command, HostResult *result, GError **err) {
    g_auto(Capture) capture = {0};
    g_auto(Child) child = NO_CHILD;
    if (!capture_begin(&capture, base, command, err) || !child_start(&child, (LocalHost *)base, command->argv, err))
        return false;
    struct pollfd *streams = child.streams;
    while (streams[STDOUT_FILENO].fd >= 0 || streams[STDERR_FILENO].fd >= 0) {
        if (!capture_may_continue(&capture, err))
            return false;
        if (poll(streams, STREAMS, WAIT_SLICE_MS) <= 0)
            continue;
        if (streams[STDIN_FILENO].revents)
            feed(&streams[STDIN_FILENO], &capture);
        for (int i = STDOUT_FILENO; i <= STDERR_FILENO; i++)
            if (streams[i].revents && !drain(&streams[i], i == STDERR_FILENO, &capture, err))
                return false;
    }
    close_stream(&streams[STDIN_FILENO]);
    int status = 0;
    for (int pause = 50; waitpid(child.pid, &status, WNOHANG) == 0; pause = MIN(2 * pause, WAIT_SLICE_MS * 1000)) {
        if (!capture_may_continue(&capture, err))
            return false;
        g_usleep(pause);
    }
    child.pid = 0;
    return capture_finish(&capture, WIFEXITED(status) ? WEXITSTATUS(status) : -1, result, err);
}

// Ends the heartbeat's input, and lets it clean up.
static void end_heartbeat(LocalHost *host) {
    close_stream(&host->heartbeat.streams[STDIN_FILENO]);
    if (host->heartbeat.pid)
        waitpid(host->heartbeat.pid, NULL, 0);
    host->heartbeat.pid = 0;
    child_clear(&host->heartbeat);
}

static bool local_heartbeat(Host *base, const char *const *argv, GError **err) {
    LocalHost *host = (LocalHost *)base;
    end_heartbeat(host);
    return child_start(&host->heartbeat, host, argv, err);
}

static void local_free(Host *base) {
    LocalHost *host = (LocalHost *)base;
    end_heartbeat(host);
    g_strfreev(host->environment);
    g_free(host);
}

static Host *local_new(const Supervisor *supervisor, GStrv environment) {
    static const HostOps OPS = {.exec = local_exec, .heartbeat = local_heartbeat, .free = local_free};
    LocalHost *host = g_new(LocalHost, 1);
    *host = (LocalHost){.base = {.ops = &OPS, .supervisor = supervisor, .name = g_strdup("this machine")},
                        .environment = environment,
                        .heartbeat = NO_CHILD};
    return &host->base;
}

Host *host_local_new(const Supervisor *supervisor) {
    return local_new(supervisor, environment_without_secrets());
}

Host *host_local_with_secrets(const Supervisor *supervisor) {
    return local_new(supervisor, g_get_environ());
}

// The machine that builds and measures: this one, or another over SSH. Callers cannot tell which.
// A Host belongs to one thread at a time.
#pragma once

#include "analysis/supervisor.h"
#include "remote/error.h"

enum { WAIT_SLICE_MS = 100 }; // the longest that a host waits without asking the supervisor

typedef struct Host Host;

// A command must be safe to run twice: when the connection is lost, it is run again over a new one.
typedef struct {
    const char *const *argv; // ends with NULL; no shell reads the words
    GBytes *input;           // its standard input; NULL for none
    size_t limit;            // of its standard output, in bytes; 0 means 16 MiB
    const char *output_path; // a local file that takes the standard output, instead of memory
    double timeout;          // seconds; 0 means ten minutes
    bool last;               // for cleaning up: runs even after the run was stopped, and never reconnects
} HostCommand;

typedef struct {
    int status;     // the exit status; -1 if a signal ended the command
    GBytes *output; // followed by a NUL that is not counted
    char *errors;   // the end of its standard error, as plain text with no secret
} HostResult;

void host_result_clear(HostResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HostResult, host_result_clear)

typedef struct {
    bool (*exec)(Host *, const HostCommand *, HostResult *, GError **);
    bool (*heartbeat)(Host *, const char *const *argv, GError **);
    void (*free)(Host *);
} HostOps;

struct Host {
    const HostOps *ops;
    const Supervisor *supervisor;
    char *name;         // "this machine", or "user@host:port"
    char *fingerprint;  // of its SSH key; NULL for this machine
    double max_absence; // how long the host should wait for us after a lost connection, in seconds
};

// Where and how to log in.
typedef struct SshTarget {
    // ssh://[USER@]HOST[:PORT]. Alone, it means the user's own host: ssh_config, the agent, the key files and
    // known_hosts apply, and none is written to.
    const char *url;
    // A rented server has both of these, and nothing of the user's is read.
    const char *private_key; // OpenSSH text
    const char *host_key;    // "ssh-ed25519 AAAA...": the only key that is authenticated to
    double boot_seconds;     // for this long a refusal, a wrong key or a denied login is tried again
} SshTarget;

// This machine. Its commands get our environment without the tokens and keys in it. The supervisor is borrowed.
Host *host_local_new(const Supervisor *supervisor);

// The same with our whole environment, for a tool of the user's that logs in with it. Never for code that is measured.
Host *host_local_with_secrets(const Supervisor *supervisor);

// Logs in; copies the target. Fails with REMOTE_ERROR_CONNECTION, _HOST_KEY or _LOGIN, or the supervisor's error.
//
// A connection that is silent for JMHWHY_SSH_PATIENCE seconds (30) counts as dead. A new one is tried for twenty
// times as long, every JMHWHY_POLL_INTERVAL seconds (2).
Host *host_ssh_connect(const SshTarget *target, const Supervisor *supervisor, GError **err);

void host_free(Host *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Host, host_free)

// False means that the command could not be run to its end: REMOTE_ERROR_CONNECTION, _HUNG past the timeout,
// _UNSAFE past the limit, or the supervisor's error. A non-zero exit is reported in `result`.
bool host_exec(Host *host, const HostCommand *command, HostResult *result, GError **err);

// The standard output, followed by a NUL. A non-zero exit is REMOTE_ERROR_COMMAND, quoting the standard error.
GBytes *host_output(Host *host, const HostCommand *command, GError **err);

// Writes a file atomically, and the folders on the way.
bool host_upload(Host *host, const char *path, GBytes *content, GError **err);

// Reads a file of at most `limit` bytes.
GBytes *host_download(Host *host, const char *path, size_t limit, GError **err);

// Starts a command that tells the host whether we are still there. It reads a line now and then while another
// command runs, and the end of its input when the connection or this process ends. It is started again after each
// reconnection, and replaces any earlier one.
bool host_heartbeat(Host *host, const char *const *argv, GError **err);

// The words as one line for a POSIX shell, quoted where they need it. The caller frees it.
char *host_shell_line(const char *const *argv);

// Sleeps; false, with the supervisor's reason, if the run is stopped meanwhile.
bool host_pause(const Host *host, double seconds, GError **err);

bool host_says_disk_is_full(const char *output);

// Sets the error for a command that ended with a status other than 0. A full disk has a code of its own.
void host_explain(const Host *host, const char *what, const HostResult *result, RemoteError code, GError **err);

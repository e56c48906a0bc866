// Finds the JVMs that run on a host, and profiles one for a while. Nothing is left on the host, and the profiler stops
// at the end of its window whatever becomes of us.
#pragma once

#include "remote/host/host.h"

// What async-profiler is asked for.
enum {
    ATTACH_CPU_NANOSECONDS = 10000000,
    ATTACH_WALL_NANOSECONDS = 50000000,
    ATTACH_ALLOC_BYTES = 512 << 10,
    ATTACH_LOCK_NANOSECONDS = 10000
};

typedef struct {
    int pid;
    guint64 started;     // on a clock of the host's; 0 stands for whichever process has that id
    guint64 fingerprint; // of its user and its command line, so the same after a restart
    char name[101];      // its main class or jar
} Jvm;

typedef struct {
    Jvm jvm;
    double seconds;
    GBytes *recording;    // JFR
    GPtrArray *snapshots; // GBytes: the JVM's thread dumps, from before and after
    char *note;           // a sentence, or NULL
} JvmWindow;

void jvm_window_free(JvmWindow *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JvmWindow, jvm_window_free)

// The JVMs there, as an array of Jvm; with `own_container`, only those that see the same files as the host's commands.
// Fails with REMOTE_ERROR_ATTACH or the host's error.
GArray *attach_list(Host *host, bool own_container, GError **err);

// Blocks for the whole window. `events` are of cpu, wall, alloc, lock and live. The profiler is fetched on this
// machine. Fails with REMOTE_ERROR_JVM for what is no HotSpot, _CONFLICT, _ATTACH, _PROFILER or the host's error.
JvmWindow *attach_record(Host *host, const Jvm *jvm, int seconds, const char *const *events, GError **err);

// The attacher that runs on that host. Fails with REMOTE_ERROR_ATTACH if there is none.
GBytes *attacher_for(Host *host, GError **err);

// The attacher for a processor that `uname -m` names, or NULL if it was not built. The build writes this function.
GBytes *attacher_program(const char *machine);

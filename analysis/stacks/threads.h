// A HotSpot thread dump: how many threads are in each state, and the deadlocks that the JVM found.
#pragma once

#include <glib.h>

typedef struct {
    const char *thread, *lock, *holder; // the lock is the class of the object that the thread waits for
    const char *frame;                  // its innermost frame that is not the JDK's; NULL if it has none
} BlockedThread;

typedef struct {
    guint threads;
    GTree *states;        // "RUNNABLE" to a count
    GPtrArray *deadlocks; // GArray of BlockedThread
    GStringChunk *texts;
} ThreadDump;

// Cannot fail: what is not understood is passed over.
ThreadDump *thread_dump_parse(const char *data, size_t size);
void thread_dump_free(ThreadDump *dump);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadDump, thread_dump_free)

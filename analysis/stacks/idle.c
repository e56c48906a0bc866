#include "analysis/stacks/idle.h"

#include "analysis/text/pattern.h"

#include <string.h>

enum { FRAMES_OF_A_LOOP = 2 };

typedef enum {
    SIGN_WAITS = 1,
    SIGN_LOCKS = 2,
    SIGN_TASK = 4,
    SIGN_MAIN = 8,
    SIGN_OWN = 16,
    SIGN_JAVA = 32,
    SIGN_TAKES = 64,
    SIGN_POOL = 128
} Signs;

static Signs signs_of(const FrameName *name) {
    const char *text = name->text;
    Signs signs = name->java ? SIGN_JAVA : 0;
    if (pattern_matches(
            PATTERN("(?-i)^(java\\.lang\\.(Object\\.wait|Thread\\.sleep)|(jdk\\.internal|sun)\\.misc\\.Unsafe\\."
                    "park|sun\\.nio\\.ch\\.(Net\\.poll|\\w+Dispatcher\\.read0|\\w+\\.(accept0|poll|epollWait))|"
                    "java\\.net\\.\\w+\\.socket(Read0|Accept)|java\\.io\\.FileInputStream\\.read|sun\\.nio\\.fs\\."
                    "LinuxWatchService\\.poll|java\\.lang\\.Process\\w+\\.waitFor)"),
            text))
        signs |= SIGN_WAITS;
    if (pattern_matches(
            PATTERN("(?-i)^(ObjectMonitor::[eE]nter|java\\.util\\.concurrent\\.locks\\.(Reentrant|Stamped))"), text))
        signs |= SIGN_LOCKS;
    if (pattern_matches(PATTERN("(?-i)\\.(ThreadPoolExecutor\\.runWorker|ForkJoinTask\\.doExec|VirtualThread\\.run)$"),
                        text))
        signs |= SIGN_TASK;
    if (pattern_matches(PATTERN("(?-i)^java\\.util\\.concurrent\\.\\w+(Queue|Deque)\\.take"), text))
        signs |= SIGN_TAKES;
    if (pattern_matches(PATTERN("(?-i)\\.(getTask|takeTask|idleJobPoll)$"), text))
        signs |= SIGN_POOL;
    if (name->project && !strstr(text, "$$Lambda"))
        signs |= g_str_has_suffix(text, ".main") ? SIGN_OWN | SIGN_MAIN : SIGN_OWN;
    return signs;
}

void idle_sort_service(Profile *profile) {
    g_autofree Signs *signs = g_new(Signs, profile->names->len + 1);
    for (guint i = 0; i < profile->names->len; i++)
        signs[i] = signs_of(&g_array_index(profile->names, FrameName, i));
    for (guint i = 0; i < profile->stacks->len; i++) {
        Stack *stack = &g_array_index(profile->stacks, Stack, i);
        Signs all = 0;
        int own = 0;
        bool sleeps = false;
        for (guint32 k = 0; k < stack->depth; k++) {
            Frame frame = profile_frames(profile, stack)[k];
            all |= signs[FRAME_NAME(frame)];
            own += (signs[FRAME_NAME(frame)] & SIGN_OWN) != 0;
            sleeps |= g_str_has_prefix(profile_name(profile, frame)->text, "java.lang.Thread.sleep");
        }
        // A server with one thread works in its main thread too, where a sleep is no wait for the end.
        bool outside = (own <= FRAMES_OF_A_LOOP && !(all & SIGN_TASK)) || ((all & SIGN_MAIN) && !sleeps);
        bool waits = (all & SIGN_WAITS) && !(all & SIGN_LOCKS) && outside;
        if (stack->bucket == BUCKET_MEASURED && (waits || !(all & SIGN_JAVA)))
            stack->bucket = BUCKET_IDLE;
        // Deep in a request, a queue holds a pool's connections or buffers, and not the next piece of work.
        else if (stack->bucket == BUCKET_IDLE && (all & SIGN_TAKES) && !(all & (SIGN_POOL | SIGN_MAIN)) &&
                 own > FRAMES_OF_A_LOOP)
            stack->bucket = BUCKET_MEASURED;
    }
}

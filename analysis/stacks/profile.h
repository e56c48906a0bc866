// A profile: weighted stacks, over a table that holds each frame name once.
#pragma once

#include <glib.h>
#include <stdbool.h>

// How a frame was running, from async-profiler's suffixes.
typedef enum { FRAME_UNMARKED, FRAME_INTERPRETED, FRAME_C1, FRAME_COMPILED, FRAME_INLINED, FRAME_KERNEL } FrameKind;

// An index into the names, and a FrameKind.
typedef guint32 Frame;
#define FRAME_NEW(name, kind) ((Frame)(name) << 3 | (kind))
#define FRAME_NAME(frame) ((frame) >> 3)
#define FRAME_KIND(frame) ((FrameKind)((frame)&7))

// Whose work a stack is. Every stack is in exactly one.
typedef enum {
    BUCKET_MEASURED,
    BUCKET_FIXTURE,
    BUCKET_OTHER_THREADS,
    BUCKET_BACKGROUND,
    BUCKET_GC,
    BUCKET_JVM,
    BUCKET_IDLE,
    BUCKET_COUNT
} Bucket;

// A set of buckets.
typedef unsigned Buckets;
#define BUCKET_BIT(bucket) (1U << (bucket))
#define BUCKETS_ALL (BUCKET_BIT(BUCKET_COUNT) - 1)
#define BUCKETS_KEPT (BUCKET_BIT(BUCKET_MEASURED) | BUCKET_BIT(BUCKET_OTHER_THREADS)) // what filtering leaves

const char *bucket_name(Bucket bucket); // "other_threads"

#define NO_NAME G_MAXUINT32

typedef struct {
    double count;
    guint32 first, depth; // its place in the profile's frames, root first; never empty
    guint32 thread;       // an index into the names, or NO_NAME
    Bucket bucket;
    guint32 labels; // an index into the label sets
} Stack;

typedef struct {
    const char *text; // valid UTF-8, the same in every run: "org.example.Buf.putInt", "itable stub", "[main]"
    bool java;        // a Java method
    bool project;     // one that is not of the JDK, JMH or another `library` of the filters
    bool go;          // a Go function; it is the project's unless it is of the standard library or a `library`
    const char *file; // its source, or NULL
} FrameName;

// What the counts of a profile mean. Collapsed stacks do not say, and leave all of it zero.
typedef struct {
    const char *event; // "cpu", "alloc_space"
    const char *unit;  // "nanoseconds", "bytes", "count"
    double period;     // what one sample adds to a count; 0 if unknown, and then only shares can be compared
    double seconds;    // the time in which the counts accrued; 0 for a state, such as the live heap
} Measure;

typedef struct {
    GArray *names;         // FrameName
    GArray *stacks;        // Stack; equal ones are not merged
    GArray *frames;        // Frame
    GArray *lines;         // guint32: the source line of each of the frames, or 0; empty if the format has no lines
    GPtrArray *label_sets; // GStrv of "key=value"; the first is empty
    Measure measure;
    double total;
    bool from_jmh;                  // some stack has JMH's measuring loop
    guint64 skipped, first_skipped; // how many lines were not stacks, and the first; or pprof samples, and 0
    GStringChunk *texts;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

static inline const Stack *profile_stack(const Profile *profile, guint index) {
    return &g_array_index(profile->stacks, Stack, index);
}

static inline const Frame *profile_frames(const Profile *profile, const Stack *stack) {
    return &g_array_index(profile->frames, Frame, stack->first);
}

static inline const FrameName *profile_name(const Profile *profile, Frame frame) {
    return &g_array_index(profile->names, FrameName, FRAME_NAME(frame));
}

static inline char **profile_labels(const Profile *profile, const Stack *stack) {
    return profile->label_sets->pdata[stack->labels];
}

// The unit of a measure for people: "ns", "B", or what is counted, such as "objects".
const char *measure_symbol(const Measure *measure);

// A copy of the text that lives as long as the profile; NULL for NULL.
const char *profile_keep_text(Profile *profile, const char *text);

// Multiplies every count.
void profile_scale(Profile *profile, double factor);

// The samples in those buckets.
double profile_samples(const Profile *profile, Buckets buckets);

// Where the stack's first project frame is; 0 if it has none.
guint32 profile_project_root(const Profile *profile, const Stack *stack);

// "2 lines are not stacks and were skipped; the first is line 1", or NULL if none was. The caller frees it.
char *profile_describe_skipped(const Profile *profile);

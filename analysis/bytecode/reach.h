// Whether a benchmark reaches what changed. A short run shows what it executes, and the calls in the project's classes
// show what a longer one might. In doubt, it is reached. Classes are named as `org/example/Buf`.
#pragma once

#include "analysis/bytecode/code.h"

typedef struct Reach Reach;

// `classes` is a table from the entries of head's own classes to their GBytes. The diff is borrowed.
Reach *reach_new(const CodeDiff *code, GHashTable *classes);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

// A change whose readers cannot be told, such as a resource's, as a clause; NULL if there is none. The caller frees it.
char *reach_of_all(const CodeDiff *code);

// The options with which a HotSpot JVM, from Java 9 on, writes each method of the project that runs into `log`.
GStrv reach_jvm_options(const Reach *reach, const char *log);

typedef enum {
    REACH_NONE,
    REACH_POSSIBLE, // it uses a changed class, or could call a changed method; also if the log is of no use
    REACH_EXECUTED, // it executed a changed method, if only in its set-up
    REACH_MEASURED, // and the benchmark's own method leads there
} Reached;

// `log` is the text of that log, and `loaded` has the entries of the classes that the same run loaded.
Reached reach_judge(const Reach *reach, const char *benchmark, char *log, GHashTable *loaded);

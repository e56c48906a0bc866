// What the files of this folder share: the inside of a Workspace, and the way to the functions of templates/host/.
#pragma once

#include "analysis/model/series.h"
#include "remote/error.h"
#include "remote/workspace/workspace.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    Tree tree;
    char *slot;             // its folder in the cache, named after all that its build and its data depend on
    Recipe *own_recipe;     // for when nothing is lent any more; or NULL
    GHashTable *lent, *own; // head's files that it is to be built with, and its own in their place; or NULL
    bool placed, loaded;
    bool saved, unsaved; // for workspace_restore; neither until that was tried
    HostReading load;    // of its pre-load, if this attempt ran one
} TreeState;

typedef struct {
    char *folder; // in the cache, named after the source and its version
    char *job;    // that is fetching it, or NULL
    bool ready;
    bool reused;
} DataSet;

struct Workspace {
    Host *host;
    WorkspaceOptions options;
    char *run, *script, *scratch, *temp; // paths on the host
    char *store;                         // the cache; with options.fresh, a folder that goes with the run
    char *stamp;                         // "NONCE RUN": on all that this attempt builds
    char *reused_from;
    bool closed;
    int jobs;        // how many were named
    char *last_fork; // its job's files go when the next fork starts

    HostFacts facts;
    char *java_home, *java, *architecture;
    char *build_java_home;    // the JDK that runs the build tool; its toolchain may be the one that measures
    bool has_tools;           // what a build needs of templates/host/ is in the run's folder
    char *toolchain, *kernel; // these change when builds, or the sampling interval, might
    bool has_zstd;

    GPtrArray *trees;  // of TreeState
    GPtrArray *synced; // those of the last sync
    DataSet *data;     // one for each of options.data, from the first sync on

    char *profiler;      // the library's path on the host
    char *own_profiler;  // the folder of templates/host/Profiler.java's class, once a fork has needed it
    GHashTable *answers; // a question that costs a JVM's start, to its answer as JSON
};

// Calls the function argv[0] of host.sh. If that fails, so does this, with `code` and its message.
GBytes *script_call(Workspace *workspace, HostCommand command, RemoteError code, GError **err);

// The same for a function with no input. Returns what it prints, as valid UTF-8.
char *script_ask(Workspace *workspace, const char *const *words, RemoteError code, GError **err);
bool script_do(Workspace *workspace, const char *const *words, RemoteError code, GError **err);

// Functions answer in lines of KEY=VALUE. The first value of that key, or NULL; and all of them.
char *reply_value(const char *reply, const char *key);
GStrv reply_values(const char *reply, const char *key);

// The words of `first`, then those of `second`, which may be NULL.
GStrv words_join(const char *const *first, const char *const *second);
void words_add(GStrvBuilder *words, const GPtrArray *texts); // `texts` may be NULL

// Sixteen hex digits that depend on every word.
char *words_digest(const char *const *words);

// Where a tree's benchmarks run.
char *workspace_workdir(const Workspace *workspace, const Tree *tree);

// The longest that a build may take.
double workspace_build_seconds(const Workspace *workspace);

// Makes the JDK at `home` the one that measures. Fails as workspace_prepare does.
bool workspace_use_java(Workspace *workspace, const char *home, GError **err);

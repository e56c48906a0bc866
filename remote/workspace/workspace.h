// One run's place on a host, from a commit to a tree that is ready to measure. In order:
//
//     workspace_open, _prepare, _sync, _build, _place_data, _preload, _save, _settle, then forks (fork.h), and always
//     _close.
//
// _sync to _settle may be repeated for further commits; each does only what is left to do.
// Every call can fail as host_exec does. Long jobs run detached, and survive a lost connection.
#pragma once

#include "remote/git/detect.h"
#include "remote/git/pack.h"
#include "remote/host/host.h"

typedef struct {
    const char *name;  // as configured, for messages; no secret
    const char *key;   // tells sources apart, for the cache; only its digest leaves this process
    const char *path;  // a local file or folder; NULL to download it
    const char *into;  // a folder, from the root of each tree
    bool unpack;       // a tar archive, compressed or not, or a zip
    int strip;         // leading folders to drop when unpacking
    GPtrArray *expect; // paths under `into` that must then exist; may be NULL
} DataSource;

// All of it is borrowed until the workspace is freed. Strings and lists may be NULL.
typedef struct {
    const char *run_id;
    const char *logs; // a local folder, for build-<tree>.log and the like
    bool rented;      // only then is the host itself changed
    bool untrusted;   // the code is a stranger's, so none of it runs while a data set's URL is in use
    bool fresh;       // reuse no earlier build, and keep none

    int java_version; // 0: the host's default if that suits `java`, and for measuring whichever the build names
    JavaNeed java;    // all zero: any
    const char *tool; // "gradle" if a rented server needs that
    GPtrArray *java_args;
    const char *build; // NULL: detected in each commit
    BuildWish wish;
    double build_seconds;
    GPtrArray *jars; // globs; none: what the build tool gives, or the one built jar that holds META-INF/BenchmarkList
    const char *workdir;
    const char *launch; // the commands that start services; if not NULL, the build needs no benchmarks, nor any jar
    const char *profiler_library; // a path on the host, or a file here to upload; NULL: fetched
    const char *preload;          // the configured pattern; a tree that was loaded otherwise is not reused

    const DataSource *data;
    size_t data_count;
    // The URL of data[index], asked for just before each attempt. It goes into no argument, file or log.
    char *(*data_url)(void *context, size_t index, GError **err);
    void *context;
} WorkspaceOptions;

typedef struct {
    char *identity; // differs between hosts, so that their forks are never mixed
    char *cpu;
    int cores;
    int release; // of Java: 17
    char *jdk;   // "OpenJDK 64-Bit Server VM 17.0.9"
} HostFacts;

// A commit checked out on the host. It belongs to the workspace.
typedef struct {
    char *name; // "base", "head", ...; the build sees it as $JMHWHY_SIDE
    char *commit;
    char *path;     // of the work tree, on the host
    Recipe *recipe; // NULL in a copy
    // Set by workspace_build:
    GStrv class_path;       // absolute; the first entry holds the benchmarks
    GBytes *benchmark_list; // META-INF/BenchmarkList
    char *workdir;          // from its root, as the build tool gives it; or NULL
    char *java;             // the JVM that the build tool names, if that is not the workspace's; or NULL
    GStrv warnings;         // sentences
    GStrv lent, refused;    // head's files that it was built with, and those with which it did not build
    bool reused;            // an earlier run built it
} Tree;

typedef struct {
    const char *name; // letters, digits and hyphens
    const char *commit;
} TreeSpec;

typedef struct Workspace Workspace;

// Makes the run's folder on the host, and waits until no other run has the host. If this process dies, the host kills
// our jobs and frees the turn by itself. The host is borrowed. Fails with REMOTE_ERROR_SETUP.
Workspace *workspace_open(Host *host, const WorkspaceOptions *options, GError **err);

// Kills our jobs, frees the turn and, unless `keep`, removes the run's folder. Builds stay cached. It works after the
// run was stopped, waits five seconds at most, and is safe to repeat.
bool workspace_close(Workspace *workspace, bool keep, GError **err);

void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

Host *workspace_host(const Workspace *workspace);

// A folder on the host for the caller's own files, which goes with the workspace. A fork can be told to write there.
const char *workspace_scratch(const Workspace *workspace);

// Installs what a rented server lacks; on any host, checks the tools and picks the JDK. Fails with REMOTE_ERROR_SETUP,
// or _JVM if that is not HotSpot or has another profiler loaded.
bool workspace_prepare(Workspace *workspace, GError **err);

// Known after workspace_prepare. The first build replaces the JDK in them if head's build names another.
const HostFacts *workspace_facts(const Workspace *workspace);

// A build also depends on what no key can name: snapshots, variables, the network. So the trees of the first sync are
// reused only if one attempt built them all, and those of a later sync never are.
//
// Sends what the host lacks of the commits, and checks each out with its true id. `pack` is NULL, or one of
// PACK_ZSTD that was started early; it is used if it fits. Fails as repo_check_complete and repo_detect_build do.
bool workspace_sync(Workspace *workspace, Repo *repo, const TreeSpec *specs, size_t count, Pack *pack, GError **err);

// NULL if no tree of that name was synced.
const Tree *workspace_tree(const Workspace *workspace, const char *name);

// Builds the trees of the last sync, at once, each with its own Maven repository, and meanwhile fetches data and
// the profiler. Fails with REMOTE_ERROR_BUILD, quoting the log, or _JAR or _HUNG.
bool workspace_build(Workspace *workspace, GError **err);

// Waits for the data, and gives each tree of the last sync the same bytes. Fails with REMOTE_ERROR_DATA.
bool workspace_place_data(Workspace *workspace, GError **err);

// Keeps a copy of each tree of the last sync as it is now, which must be before its first fork. Where the disk has no
// room for that, it warns. Fails with REMOTE_ERROR_DATA.
bool workspace_save(Workspace *workspace, GError **err);

// Undoes all that forks wrote in a tree since then, at the cost of copying what they changed; patched jars stay.
// Call workspace_settle before the next fork. Fails with REMOTE_ERROR_DATA, also if there was no room for the copy.
bool workspace_restore(Workspace *workspace, const Tree *tree, GError **err);

// The run that built the first sync's trees, or NULL if this attempt did.
const char *workspace_reused_from(const Workspace *workspace);

// Whether the host still had options.data[index]. Known after workspace_build.
bool workspace_reused_data(const Workspace *workspace, size_t index);

// Has the host write out what builds and data left in memory, so that it does not do so during a fork.
bool workspace_settle(Workspace *workspace, GError **err);

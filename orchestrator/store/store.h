// A run folder. Only the files of this folder know its paths and the events of its journal; docs/architecture.md lists
// both. A process has one RunStore for a run, and what a getter returns is borrowed from it unless it says otherwise.
// Calls that write fail with RUN_ERROR_STORAGE.
#pragma once

#include "analysis/model/series.h"
#include "orchestrator/config/config.h"
#include "orchestrator/load/analyse.h"
#include "orchestrator/store/journal.h"
#include "orchestrator/store/record.h"

typedef struct {
    char *folder;
    RunRecord record;
    const Config *config;
    const Filters *filters;
    CodeDiff *code;      // NULL until the classes are fetched
    GPtrArray *warnings; // char *: about damaged files

    // The rest is for the files of this folder.
    Journal *journal;
    Config *stored_config;   // as read from the folder; NULL in a run that wrote its own
    Filters *stored_filters; // likewise
    GPtrArray *chosen;       // Row; NULL until asked for
    GHashTable *experiments; // a benchmark's folder, to its experiments once asked for
} RunStore;

// Starts a run folder, and holds it until the store is freed. Borrows the settings. Fails with RUN_ERROR_USAGE if the
// folder holds a run already, and with RUN_ERROR_FOLDER if one is starting there.
RunStore *store_create(const char *folder, const RunRecord *record, const Config *config, const Filters *filters,
                       GError **err);

// Reads any run folder, even one in use. Fails with RUN_ERROR_FOLDER, or as its settings do.
RunStore *store_open(const char *folder, GError **err);

// The stack filters of a run folder, for one who needs no more of it. They are the caller's.
Filters *store_read_filters(const char *folder, GError **err);

// Hands the settings that an opened folder had to the caller, who keeps them for as long as the store.
Config *store_take_config(RunStore *store);
Filters *store_take_filters(RunStore *store);

// Takes an opened folder over for another attempt, under these settings, which it borrows.
bool store_resume(RunStore *store, const Config *config, const Filters *filters, GError **err);

void store_free(RunStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunStore, store_free)

// Where the logs of the set-up, the builds and the pre-loads go. The caller frees it.
char *store_logs_folder(const RunStore *store);

// What differs between the two builds.
typedef struct {
    GBytes *classes[2];    // a jar for each side
    const json_t *changes; // the git diff, as repo_changes gives it
    const char *jdk;
    int release; // of Java, which says which classes of a multi-release jar count
} FetchedCode;

// Stores it, and sets `code`.
bool store_set_code(RunStore *store, const FetchedCode *fetched, GError **err);

// A benchmark's folder, from the top of the run folder. The caller frees it.
char *store_benchmark_folder(const Benchmark *benchmark);

// `folder` is a benchmark's or an experiment's. The caller clears the result.
Series store_series(const RunStore *store, const char *folder, Arm arm, const char *kind);

// Moves the forks of a series from that index on, damaged ones too, to where no analysis sees them.
bool store_set_aside(const RunStore *store, Series *series, size_t from, GError **err);
bool store_set_one_aside(const RunStore *store, Series *series, size_t index, GError **err);

// The description of the JVM that a benchmark runs in on one side.
bool store_has_jvm(const RunStore *store, const char *folder, Arm side);
bool store_set_jvm(const RunStore *store, const char *folder, Arm side, const json_t *jvm, GError **err);

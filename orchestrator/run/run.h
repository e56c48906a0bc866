// The state that the steps of a run share, and the way in which they record things and learn that they must stop.
#pragma once

#include "cloud/clock.h"
#include "cloud/github/github.h"
#include "orchestrator/actions/event.h"
#include "orchestrator/lease/lease.h"
#include "orchestrator/run/options.h"
#include "orchestrator/store/stored.h"
#include "remote/classes/classes.h"
#include "remote/workspace/fork.h"

// One side, once it is built.
typedef struct {
    const Tree *tree;
    GPtrArray *cases; // BenchCase
    HostJars *jars;
} Build;

typedef struct {
    RunOptions *options;
    Supervisor supervisor;
    double started;  // Unix seconds
    double deadline; // likewise; infinite until the settings are known

    // What is to be measured (subject.h, rows.h). A resumed run has it from its journal.
    ActionsEvent *event;
    Repo *repo;
    GitHub *github;   // NULL if the repository is not known to be there
    GitHubPull *pull; // NULL if there is none, and in a resumed run
    int pr;           // 0 if there is none
    bool from_fork, posts;
    Config *config;
    Filters *filters;
    char *commits[2]; // base's and head's
    char *target;
    json_t *rows;    // [{name, params, mode, suite, flagged_slowdown, improved_elsewhere}]; NULL for --tier or --bench
    json_t *earlier; // regressions that earlier runs on this pull request confirmed (outcome/earlier.h)

    // Where it is recorded (folder.h).
    char *id, *folder;
    Journal *journal;
    json_t *unrecorded; // entries from before there was a journal
    bool announced;     // a progress comment is on the pull request

    // Where it is measured (site.h).
    Lease *lease;
    Pack *pack;
    Host *host;
    GArray *data; // DataSource
    GStringChunk *texts;
    WorkspaceOptions workspace_options;
    Workspace *workspace;
    Build builds[2];

    // What is measured (measure.h).
    Stored *stored;
    GPtrArray *items; // Item: the benchmarks that can be run on both sides
    GError *failure;  // of the first benchmark that failed
} Run;

// Takes the options.
Run *run_new(RunOptions *options);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

// From now on SIGINT, SIGTERM and SIGHUP stop the run, and have a rented server deleted at once.
void run_catch_signals(void);
bool run_was_signalled(void);

// False, with the reason, after a signal, or if a job of that many seconds would pass the limit of time or cost.
bool run_has_time(const Run *run, double seconds, GError **err);

double run_max_time(const Run *run);
double run_max_cost(const Run *run);
bool run_proves(const Run *run);
bool run_is_idle(const Run *run); // nothing is flagged, so no code runs anywhere

// Takes `fields`. Fails with RUN_ERROR_STORAGE.
bool run_record(Run *run, const char *event, json_t *fields, GError **err);

// A sentence for the report. `kind` is "note", "warning" or "review"; all but the last are printed too.
void run_remark(Run *run, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

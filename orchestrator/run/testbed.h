// Where a run measures: the lease, the host, and both sides built on it. The calls are in the order of their steps.
#pragma once

#include "orchestrator/run/control.h"
#include "orchestrator/run/wanted.h"
#include "remote/classes/classes.h"
#include "remote/workspace/fork.h"

// One side, once it is built.
typedef struct {
    const Tree *tree;
    GPtrArray *cases; // BenchCase
    HostJars *jars;   // NULL for services that have none
} Build;

typedef struct {
    const Request *request; // borrowed, like the next
    Control *control;

    Wanted *wanted;
    Lease *lease; // NULL unless the target is rented
    Pack *pack;
    Host *host;
    GArray *data; // DataSource
    GStringChunk *texts;
    WorkspaceOptions workspace_options;
    Workspace *workspace;
    Build builds[2];
    bool inputs_checked, inputs_same; // as those of the builds, if they are reused
} Testbed;

Testbed *testbed_new(const Request *request, Control *control);
void testbed_free(Testbed *testbed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Testbed, testbed_free)

// All that can fail for free: commits, the build, tokens, data and the budget.
bool testbed_check(Testbed *testbed, GError **err);

bool testbed_rent(Testbed *testbed, RunStore *store, GError **err);
bool testbed_destroy(Testbed *testbed, GError **err);

// Logs in, waits for our turn, and installs what is missing.
bool testbed_connect(Testbed *testbed, RunStore *store, GError **err);
bool testbed_leave(Testbed *testbed, GError **err);

bool testbed_sync(Testbed *testbed, GError **err);

// Builds both sides, and stores the classes that differ.
bool testbed_build(Testbed *testbed, RunStore *store, GError **err);

// Places the data and pre-loads it.
bool testbed_load(Testbed *testbed, GError **err);

// The case that `preload.match` names. Fails with RUN_ERROR_CONFIG.
const BenchCase *testbed_find_preload(const Testbed *testbed, const Build *build, GError **err);

// All of that for one more commit. Sets the tree and the cases, which the caller frees.
bool testbed_add_commit(Testbed *testbed, const char *commit, Build *build, GError **err);

// What is built today can be held against reused builds only if their inputs have not changed since. Fails with
// REMOTE_ERROR_BUILD if they have.
bool testbed_check_inputs(Testbed *testbed, GError **err);

// Sets the build's tree to a copy of head's, for a patched build whose class path has those entries replaced; both may
// be NULL. If head's pre-load may have used one of them, the copy loads its own data with that class path.
bool testbed_copy_head(Testbed *testbed, const char *const *class_path, const GPtrArray *replaced, Build *build,
                       GError **err);

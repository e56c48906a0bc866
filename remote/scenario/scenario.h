// Running a scenario in a built tree: one sample starts its services, runs its load, and stops them all.
#pragma once

#include "analysis/model/scenario.h"
#include "remote/workspace/fork.h"

// In a sample's folder. Heap dumps may hold secrets; their folder is hidden, so that no artifact upload takes it along.
#define SAMPLE_FILES "service"
#define SAMPLE_FIGURES SAMPLE_FILES "/sample.json"
#define SAMPLE_LIVE_OBJECTS SAMPLE_FILES "/live.collapsed.zst"
#define SAMPLE_HEAP_DUMPS ".heap-dumps"

typedef struct {
    const Scenario *scenario;
    const Tree *head;
    // Of this count the tree, the benchmark, jvm_args, the event, the interval, the deadline and the folder; and the
    // class path, as classes_patch gives it for jars that are patched in place.
    const ForkSpec *fork;
    bool memory; // the sample has no score, but the live heap and the heap dumps
} SampleOrder;

// Makes a folder like workspace_fork's, and puts the tree back as it was. Fails as that does, or with
// REMOTE_ERROR_SCENARIO; or with REMOTE_ERROR_JAR if no service runs the patched jars.
bool scenario_sample(Workspace *workspace, const SampleOrder *order, GError **err);

// Installs the profiler, and on a rented host the scenario's packages. Fails with REMOTE_ERROR_PROFILER or _SETUP.
bool scenario_set_up(Workspace *workspace, const Scenario *scenario, GError **err);

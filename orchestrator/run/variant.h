// What it takes to run each kind of variant. Each row of the table has a file of its own.
#pragma once

#include "orchestrator/run/benchmark_state.h"
#include "orchestrator/run/undo.h"

// One experiment under way.
typedef struct {
    BenchmarkState *state;
    const Analysed *analysed; // the benchmark's profiles
    Undoer *undoer;           // NULL if the classes could not be compared
    Experiment *experiment;
    SampleSpec arms[ARM_COUNT]; // the patched one is head's to begin with
    // What a variant may make for them.
    GStrv class_paths[ARM_COUNT];
    GPtrArray *replaced; // the paths of the entries in which the patched jars differ from head's
    Build build;
} ActiveExperiment;

// The calls may fail as those of the workspace do. One that finds that the experiment cannot be measured, or would mean
// nothing, sets `not_run` to the reason, which the caller frees. Only `prepare` is required, and it must give the
// patched arm a tree of its own.
typedef struct {
    bool (*prepare)(ActiveExperiment *, char **not_run, GError **);
    bool (*check)(ActiveExperiment *, char **not_run, GError **);
    bool (*release)(ActiveExperiment *, GError **); // leaves the host as it was
} VariantOps;

extern const VariantOps EDITS_VARIANT, FLAGS_VARIANT, COMMIT_VARIANT;

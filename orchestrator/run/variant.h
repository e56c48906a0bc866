// What it takes to run each kind of variant. Each row of the table has a file of its own.
#pragma once

#include "orchestrator/run/benchmark_state.h"

// One experiment under way.
typedef struct {
    BenchmarkState *state;
    const Analysed *analysed; // the benchmark's profiles
    Experiment *experiment;
    SampleSpec patched; // its third arm; head's to begin with
    // What a variant may make for that arm.
    GStrv class_path;
    Build build;
} ActiveExperiment;

// The calls may fail as those of the workspace do. One that finds that the experiment cannot be measured, or would mean
// nothing, sets `not_run` to the reason, which the caller frees. Only `prepare` is required.
typedef struct {
    bool (*prepare)(ActiveExperiment *, char **not_run, GError **);
    bool (*check)(ActiveExperiment *, char **not_run, GError **);
    bool (*release)(ActiveExperiment *, GError **); // leaves the host as it was
} VariantOps;

extern const VariantOps CLASSES_VARIANT, FLAGS_VARIANT, COMMIT_VARIANT;

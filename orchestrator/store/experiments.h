// A benchmark's experiments, as the journal and the fork folders hold them. `folder` is the benchmark's.
#pragma once

#include "analysis/model/experiment.h"
#include "orchestrator/store/store.h"

// Experiment pointers, in order of their numbers. Each is judged on the forks that it has.
const GPtrArray *store_experiments(RunStore *store, const char *folder);

// Takes the experiment, and gives it the next number and its series.
bool store_add_experiment(RunStore *store, const char *folder, Experiment *experiment, GError **err);

// These change the experiment too.
bool store_set_checked(RunStore *store, const char *folder, Experiment *experiment, GError **err);
bool store_set_not_run(RunStore *store, const char *folder, Experiment *experiment, const char *reason, bool crashed,
                       GError **err);

// The unscored forks that check an experiment, or for NULL the benchmark itself. The caller clears the result.
Series store_check_series(const RunStore *store, const char *folder, const Experiment *experiment, Arm arm);

bool store_set_findings(RunStore *store, const char *folder, const Findings *findings, GError **err);
Findings store_findings(RunStore *store, const char *folder); // the caller clears them

// The patch that undoes all that the run has confirmed; NULL if there is none.
bool store_set_undo_patch(const RunStore *store, const char *patch, GError **err);

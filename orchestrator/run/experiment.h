// Carrying out one experiment: building its variant, checking it, and measuring its rounds.
#pragma once

#include "orchestrator/run/benchmark_state.h"
#include "orchestrator/run/undo.h"

// Goes on until the experiment has an outcome. One that does not build, link or run is recorded as not run, and is no
// failure. `undoer` is NULL if the classes could not be compared.
bool experiment_carry_out(BenchmarkState *state, const Analysed *analysed, Undoer *undoer, Experiment *experiment,
                          GError **err);

// The life cycle of a run, from its folder to its exit code.
#pragma once

#include "orchestrator/run/run.h"

// Runs the steps; then, however they ended, saves and posts the report, undoes them, and prints the outcome.
int steps_run(Run *run);

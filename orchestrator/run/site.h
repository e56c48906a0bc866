// The steps that make a host ready to measure, in their order, and those that undo them.
#pragma once

#include "orchestrator/run/run.h"

// All that can fail for free: commits, the build, tokens, data and the budget.
bool site_check(Run *run, GError **err);

bool site_rent(Run *run, GError **err);
bool site_destroy(Run *run, GError **err);

// Logs in, waits for our turn, and installs what is missing.
bool site_connect(Run *run, GError **err);
bool site_leave(Run *run, GError **err);

bool site_sync(Run *run, GError **err);

// Builds both sides, and fetches the classes that differ.
bool site_build(Run *run, GError **err);

// Places the data and pre-loads it.
bool site_load(Run *run, GError **err);

// All of that for one more commit. Sets the tree and the cases, which the caller frees.
bool site_add_commit(Run *run, const char *commit, Build *build, GError **err);

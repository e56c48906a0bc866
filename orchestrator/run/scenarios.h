// The scenarios that --scenario chooses.
#pragma once

#include "orchestrator/run/request.h"

// Checks their names. Where the configuration has no `build`, it gets the one that packages the whole project. Fails
// with RUN_ERROR_USAGE or _CONFIG. It does nothing in a run of benchmarks.
bool scenarios_settle(Request *request, GError **err);

// Scenario, borrowed from the configuration; none in a run of benchmarks. The caller frees the array.
GPtrArray *scenarios_chosen(const Request *request);

// A BenchCase for each, as if they were a jar's benchmarks.
GPtrArray *scenarios_as_cases(const Request *request);

// The commands that start their services, which name the jars that matter most; NULL in a run of benchmarks.
char *scenarios_launch(const Request *request);

// The command that packages the project at that commit, or NULL if it has no Maven or Gradle build at its root.
const char *scenarios_usual_build(Repo *repo, const char *commit);

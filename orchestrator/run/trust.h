// Whose code a run would measure, and whose configuration it may obey. docs/security.md has the rules.
#pragma once

#include "orchestrator/run/request.h"

// What shows that the commit holds a fork's work, as repo_foreign_source gives it; NULL if nothing does. What GitHub
// has said of the pull request counts too. `ref` may be anything that names a commit. The caller frees the result.
char *trust_foreign_source(const Request *request, const char *ref);

// Sets `from_fork` and `fork_source` if the commit holds a fork's work.
void trust_check_commit(Request *request, const char *commit);

// Fails with RUN_ERROR_UNTRUSTED if a fork's code would run on a machine of the user's, and the user has not said so.
bool trust_check_target(const Request *request, GError **err);

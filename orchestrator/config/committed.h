// The configuration as a commit has it, for when the work tree's is not to be trusted.
#pragma once

#include "orchestrator/config/config.h"
#include "remote/git/repo.h"

// The defaults if the commit has no CONFIG_FILE. `name` stands for the commit in messages.
Config *config_load_committed(Repo *repo, const char *commit, const char *name, GError **err);

// Local data and the profiler are read from the work tree, through links. Fails with RUN_ERROR_UNTRUSTED if the
// configuration names such a path while the checked-out commit has a link that the commit `trusted` does not.
bool config_check_links(const Config *config, Repo *repo, const char *trusted, GError **err);

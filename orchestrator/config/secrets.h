// The settings that may hold secrets: `build`, `java.args` and the sources of `data`. The run folder's copy of the
// configuration has them hidden, so a run that is resumed takes them from the configuration's own file again.
#pragma once

#include "orchestrator/config/config.h"

// From now on they are hidden wherever they turn up.
void config_learn_secrets(const Config *config);

// As config_to_json, with the secrets hidden.
json_t *config_to_stored_json(const Config *config);

bool config_has_hidden_secrets(const Config *config);

// Gives each hidden setting of `stored` the value that it has in `original`, which may be NULL. Fails with
// RUN_ERROR_CONFIG if that differs in more than its secrets.
bool config_restore_secrets(Config *stored, const Config *original, GError **err);

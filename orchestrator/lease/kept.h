// The keys of a server that outlives its run. They lie in the XDG state folder, never in the run folder, which people
// share. Without --keep no private key is ever written.
#pragma once

#include "remote/host/host.h"

// Saves the target's keys as id_ed25519 and known_hosts, for `ssh` and for --resume. Fails with RUN_ERROR_STORAGE.
bool kept_keys_save(const char *lease, const SshTarget *target, GError **err);

// False if they are not there. Otherwise the caller frees both.
bool kept_keys_load(const char *lease, char **private_key, char **host_key);

bool kept_keys_exist(const char *lease);
void kept_keys_remove(const char *lease);

// The shell command that logs in with them. The caller frees it.
char *kept_login_command(const char *lease, const char *url);

// One attempt to connect and log in.
#pragma once

#include "remote/host/host.h"

#include <libssh/libssh.h>

// Returns a session that does not block. Fills in the host's name and, the first time, its fingerprint, which any
// later session must have too. Fails as host_ssh_connect does, after `patience` seconds of silence at the latest.
ssh_session login_attempt(Host *host, const SshTarget *target, double patience, GError **err);

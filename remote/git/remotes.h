// What provenance.c needs to know of the remotes.
#pragma once

#include "remote/git/objects.h"

// The names, the likeliest home of the project first.
GPtrArray *remote_names(Repo *repo);

// Whether the remote is the project's or the user's: origin, upstream, `remote.pushDefault`, the one that `gh repo
// set-default` chose, or the one that a clone with another name for origin came from. `name` may be a URL.
bool remote_is_own(Repo *repo, const char *name);

// A value of git's configuration, or NULL.
char *repo_setting(Repo *repo, const char *format, ...) G_GNUC_PRINTF(2, 3);

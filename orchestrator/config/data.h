// The sources of the configured data sets: URLs, and paths from the repository's root.
#pragma once

#include "analysis/supervisor.h"
#include "orchestrator/config/config.h"

// The absolute path, or NULL for a URL. `root` may be NULL, for the working folder. The caller frees it.
char *data_entry_path(const DataEntry *entry, const char *root);

// For messages: without a URL's secrets. The caller frees it.
char *data_entry_name(const DataEntry *entry);

// Whether it can be read. `size` gets its bytes, or -1. Fails with a CLOUD_ERROR.
bool data_entry_probe(const DataEntry *entry, const char *root, const Supervisor *supervisor, gint64 *size,
                      GError **err);

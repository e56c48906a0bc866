// A data set that is a file or a folder on this machine. Calls fail with REMOTE_ERROR_DATA.
#pragma once

#include <glib.h>

// A digest of the names, modes and content. Times do not count: tools keep them across a change, and reset them
// without.
char *local_data_version(const char *path, GError **err);

// The file, or the folder's content as a tar archive. Neither is held in memory.
GBytes *local_data_read(const char *path, GError **err);

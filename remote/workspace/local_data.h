// A data set that is a file or a folder on this machine. Calls fail with REMOTE_ERROR_DATA.
#pragma once

#include <glib.h>

// Text that changes when a file's name, size or time does.
char *local_data_version(const char *path, GError **err);

// The file, or the folder's content as a tar archive. Neither is held in memory.
GBytes *local_data_read(const char *path, GError **err);

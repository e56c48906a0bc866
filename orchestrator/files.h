// Whole files: read with a clear error, written atomically.
#pragma once

#include "analysis/json.h"

// Fails with RUN_ERROR_FILE.
GBytes *file_read(const char *path, GError **err);
json_t *file_read_json(const char *path, GError **err);

// Makes the folders on the way. A negative size means a string. Fails with RUN_ERROR_STORAGE.
bool file_write(const char *path, const void *data, gssize size, GError **err);
bool file_write_json(const char *path, const json_t *value, GError **err);
bool folder_make(const char *path, GError **err);

// The names in a folder, sorted; empty if it cannot be read.
GStrv folder_list(const char *path);

// Removes a file, or a folder with all that it holds. Follows no link. What is already gone is no error.
bool folder_remove(const char *path, GError **err);

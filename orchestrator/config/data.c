#include "orchestrator/config/data.h"

#include "cloud/s3/s3.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static bool is_url(const DataEntry *entry) {
    return strstr(entry->from, "://") != NULL;
}

char *data_entry_path(const DataEntry *entry, const char *root) {
    return is_url(entry) ? NULL : g_canonicalize_filename(entry->from, root);
}

char *data_entry_name(const DataEntry *entry) {
    return is_url(entry) ? s3_source_name(entry->from) : g_strdup(entry->from);
}

bool data_entry_probe(const DataEntry *entry, const char *root, const Supervisor *supervisor, gint64 *size,
                      GError **err) {
    *size = -1;
    g_autofree char *path = data_entry_path(entry, root);
    if (!path)
        return s3_probe(entry->from, supervisor, size, err);
    GStatBuf facts;
    if (g_stat(path, &facts) != 0 || access(path, R_OK) != 0) {
        g_set_error(err, CLOUD_ERROR, CLOUD_ERROR_DATA, "cannot read the data in %s: %s", path, g_strerror(errno));
        return false;
    }
    if (S_ISREG(facts.st_mode))
        *size = facts.st_size;
    return true;
}

#include "orchestrator/config/filters.h"

#include "orchestrator/files.h"

Filters *config_filters(const Config *config, const char *root, GError **err) {
    g_autofree char *top = g_canonicalize_filename(root, NULL);
    g_autofree char *path = config->profile.filters ? g_canonicalize_filename(config->profile.filters, top) : NULL;
    g_autoptr(GBytes) text = path ? file_read(path, err) : NULL;
    Filters *filters =
        path && !text ? NULL : filters_new(text ? g_bytes_get_data(text, NULL) : NULL, config->profile.background, err);
    if (!filters)
        g_prefix_error(err, "`profile.filters`: ");
    return filters;
}

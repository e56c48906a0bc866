#include "orchestrator/config/filters.h"

#include "orchestrator/evidence/evidence.h"

Filters *config_filters(const Config *config, const char *root, GError **err) {
    g_autofree char *top = g_canonicalize_filename(root, NULL);
    g_autofree char *path = config->profile.filters ? g_canonicalize_filename(config->profile.filters, top) : NULL;
    Filters *filters = evidence_load_filters(path, config->profile.background, err);
    if (!filters)
        g_prefix_error(err, "`profile.filters`: ");
    return filters;
}

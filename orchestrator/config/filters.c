#include "orchestrator/config/filters.h"

#include "analysis/text/text.h"
#include "orchestrator/input.h"

enum { MAX_BYTES = 1 << 20 };

Filters *filters_decode(GBytes *content, const char *origin, const GPtrArray *background, GError **err) {
    g_autofree char *text =
        content ? text_decode_file(g_bytes_get_data(content, NULL), g_bytes_get_size(content), err) : NULL;
    Filters *filters = text || !content ? filters_new(text, background, err) : NULL;
    if (!filters)
        g_prefix_error(err, "%s: ", origin);
    return filters;
}

Filters *filters_load(const char *path, const GPtrArray *background, GError **err) {
    g_autoptr(GBytes) content = path ? input_load(path, MAX_BYTES, err) : NULL;
    return path && !content ? NULL : filters_decode(content, path, background, err);
}

Filters *config_filters(const Config *config, const char *root, GError **err) {
    g_autofree char *top = g_canonicalize_filename(root, NULL);
    g_autofree char *path = config->profile.filters ? g_canonicalize_filename(config->profile.filters, top) : NULL;
    Filters *filters = filters_load(path, config->profile.background, err);
    if (!filters)
        g_prefix_error(err, "`profile.filters`: ");
    return filters;
}

#include "orchestrator/config/committed.h"

#include "orchestrator/config/data.h"
#include "orchestrator/error.h"

Config *config_load_committed(Repo *repo, const char *commit, const char *name, GError **err) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = repo_read_file(repo, commit, CONFIG_FILE, &problem);
    if (problem) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return NULL;
    }
    g_autofree char *origin = g_strconcat(name, ":" CONFIG_FILE, NULL);
    gsize size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return config_parse(text ? text : "", size, origin, err);
}

static const char *path_in_work_tree(const Config *config, const char *root) {
    g_autofree char *inside = g_strconcat(root, "/", NULL);
    for (guint i = 0; i < config->data->len; i++) {
        const DataEntry *entry = config->data->pdata[i];
        g_autofree char *path = data_entry_path(entry, root);
        if (path && (g_str_has_prefix(path, inside) || g_str_equal(path, root)))
            return entry->from;
    }
    const char *library = config->profile.library;
    return library && (!g_path_is_absolute(library) || g_str_has_prefix(library, inside)) ? library : NULL;
}

bool config_check_links(const Config *config, Repo *repo, const char *trusted, GError **err) {
    const char *path = path_in_work_tree(config, repo_root(repo));
    g_autofree char *head = path ? repo_resolve(repo, "HEAD", NULL) : NULL;
    g_autofree char *link = head ? repo_new_link(repo, trusted, head) : NULL;
    if (link)
        g_set_error(
            err, RUN_ERROR, RUN_ERROR_UNTRUSTED,
            "%s is read from the work tree, where a fork's link %s could lead it to any of your files; check out "
            "the base branch, and name the fork's commit with --pr or --head",
            path, link);
    return !link;
}

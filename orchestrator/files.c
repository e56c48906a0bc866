#include "orchestrator/files.h"

#include "analysis/text/text.h"
#include "orchestrator/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

GBytes *file_read(const char *path, GError **err) {
    char *data = NULL;
    gsize size = 0;
    g_autoptr(GError) problem = NULL;
    if (g_file_get_contents(path, &data, &size, &problem))
        return g_bytes_new_take(data, size);
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_FILE, problem->message);
    return NULL;
}

json_t *file_read_json(const char *path, GError **err) {
    g_autoptr(GBytes) bytes = file_read(path, err);
    if (!bytes)
        return NULL;
    json_error_t problem;
    json_t *value = json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, &problem);
    if (!value)
        g_set_error(err, RUN_ERROR, RUN_ERROR_FILE, "%s:%d: %s", path, problem.line, problem.text);
    return value;
}

bool folder_make(const char *path, GError **err) {
    if (g_mkdir_with_parents(path, 0777) == 0)
        return true;
    g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "cannot make %s: %s", path, g_strerror(errno));
    return false;
}

bool file_write(const char *path, const void *data, gssize size, GError **err) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) problem = NULL;
    if (!folder_make(folder, err))
        return false;
    if (g_file_set_contents(path, data, size, &problem))
        return true;
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_STORAGE, problem->message);
    return false;
}

bool file_write_json(const char *path, const json_t *value, GError **err) {
    g_autofree char *text = json_format(value, true);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return file_write(path, line, -1, err);
}

GStrv folder_list(const char *path) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, text_order);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

bool folder_remove(const char *path, GError **err) {
    if (nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT)
        return true;
    g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "cannot remove %s: %s", path, g_strerror(errno));
    return false;
}

#include "orchestrator/profiles/folder.h"

#include "analysis/text/pattern.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#define SUMMARY "profile.json"
#define WINDOWS "windows"
#define RECORD "window.json"
#define DRAFT ".draft-"
#define STAMP "20261201T100000Z"
enum { FORMAT = 1, LONGEST_NAME = 120 };

void window_free(Window *window) {
    if (!window)
        return;
    g_free(window->path);
    g_strfreev(window->labels);
    g_array_unref(window->events);
    json_decref(window->record);
    g_free(window);
}

char *profile_folders_root(void) {
    return g_build_filename(g_get_user_state_dir(), "jmhwhy", "profiles", NULL);
}

bool profile_folder_exists(const char *path) {
    g_autofree char *summary = g_build_filename(path, SUMMARY, NULL), *windows = g_build_filename(path, WINDOWS, NULL);
    return g_file_test(summary, G_FILE_TEST_IS_REGULAR) && g_file_test(windows, G_FILE_TEST_IS_DIR);
}

json_t *profile_folder_summary(const char *path, GError **err) {
    g_autofree char *file = g_build_filename(path, SUMMARY, NULL);
    g_autoptr(json_t) summary = file_read_json(file, err);
    if (!summary || json_get_integer(summary, "format") == FORMAT)
        return g_steal_pointer(&summary);
    g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER,
                "%s is not in format %d, the only one that this release reads; upgrade jmhwhy", file, FORMAT);
    return NULL;
}

bool profile_folder_write_summary(const char *path, json_t *summary, GError **err) {
    g_autofree char *file = g_build_filename(path, SUMMARY, NULL), *windows = g_build_filename(path, WINDOWS, NULL);
    g_autoptr(json_t) stored = json_pack("{s:i}", "format", FORMAT);
    json_object_update(stored, summary);
    return file_write_json(file, stored, err) && folder_make(windows, err);
}

char *window_path(const char *folder, const char *name) {
    return g_build_filename(folder, WINDOWS, name, NULL);
}

gint64 window_name_time(const char *name) {
    g_autofree char *stamp = g_strndup(name, strlen(STAMP));
    g_autoptr(GDateTime) time = g_str_is_ascii(name) && pattern_matches(PATTERN("^\\d{8}T\\d{6}Z-"), name)
                                    ? g_date_time_new_from_iso8601(stamp, NULL)
                                    : NULL;
    return time ? g_date_time_to_unix(time) : -1;
}

static char *format_time(gint64 time, const char *format) {
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time);
    return moment ? g_date_time_format(moment, format) : g_strdup("?");
}

char *window_time_text(gint64 time) {
    return format_time(time, "%Y-%m-%dT%H:%M:%SZ");
}

GStrv profile_folder_windows(const char *path) {
    g_autofree char *windows = window_path(path, NULL);
    g_auto(GStrv) names = folder_list(windows);
    g_autoptr(GStrvBuilder) ours = g_strv_builder_new();
    for (char **name = names; *name; name++)
        if (window_name_time(*name) >= 0)
            g_strv_builder_add(ours, *name);
    return g_strv_builder_end(ours);
}

void profile_folder_tidy(const char *path) {
    g_autofree char *windows = window_path(path, NULL);
    g_auto(GStrv) names = folder_list(windows);
    for (char **name = names; *name; name++) {
        g_autofree char *draft = window_path(path, *name);
        if (g_str_has_prefix(*name, DRAFT))
            folder_remove(draft, NULL);
    }
}

static double positive_or(double value, double otherwise) {
    return value > 0 && value < 1e15 ? value : otherwise;
}

static void take_event(Window *window, const json_t *stored) {
    const char *file = json_get_text(stored, "file");
    WindowEvent event = {json_get_text(stored, "event"),
                         file,
                         json_get_text(stored, "unit"),
                         positive_or(json_get_figure(stored, "scale"), 1),
                         positive_or(json_get_figure(stored, "period"), 1),
                         json_get_flag(stored, "state")};
    if (event.event && !(file && strchr(file, '/'))) // the folder may be someone else's
        g_array_append_val(window->events, event);
}

// Takes the path and the record.
static Window *window_new(char *path, gint64 started, json_t *record) {
    Window *window = g_new(Window, 1);
    const char *target = json_get_text(record, "target");
    *window = (Window){path,    target ? target : "",
                       started, positive_or(json_get_figure(record, "seconds"), 1),
                       NULL,    g_array_new(FALSE, FALSE, sizeof(WindowEvent)),
                       record};
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    size_t i;
    const json_t *each;
    json_array_foreach(json_object_get(record, "labels"), i, each)
        if (json_is_string(each))
            g_strv_builder_add(labels, json_string_value(each));
    window->labels = g_strv_builder_end(labels);
    json_array_foreach(json_object_get(record, "events"), i, each)
        take_event(window, each);
    return window;
}

Window *window_read(const char *folder, const char *name, GError **err) {
    g_autofree char *path = window_path(folder, name), *file = g_build_filename(path, RECORD, NULL);
    json_t *record = file_read_json(file, err);
    return record ? window_new(g_steal_pointer(&path), window_name_time(name), record) : NULL;
}

Window *window_begin(const char *folder, const char *target, gint64 started, double seconds, char *const *labels,
                     GError **err) {
    g_autofree char *token = g_uuid_string_random(), *name = g_strconcat(DRAFT, token, NULL);
    g_autofree char *path = window_path(folder, name), *time = window_time_text(started);
    if (!folder_make(path, err))
        return NULL;
    json_t *texts = json_array();
    for (; *labels; labels++)
        json_array_append_new(texts, json_text(*labels));
    return window_new(g_steal_pointer(&path), started,
                      json_pack("{s:o, s:s, s:f, s:o, s:[], s:[], s:[], s:[]}", "target", json_text(target), "started",
                                time, "seconds", round(seconds * 1000) / 1000, "labels", texts, "events", "threads",
                                "deadlocks", "notes"));
}

bool window_add_file(Window *window, const char *name, GBytes *content, GError **err) {
    g_autofree char *path = g_build_filename(window->path, name, NULL);
    size_t size = 0;
    const void *data = g_bytes_get_data(content, &size);
    if (!g_str_has_suffix(name, ".gz"))
        return file_write(path, data, (gssize)size, err);
    gzFile file = gzopen(path, "wbe");
    bool written = file && gzfwrite(data, 1, size, file) == size;
    if (gzclose(file) == Z_OK && written)
        return true;
    g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "%s: %s", path, g_strerror(errno));
    return false;
}

void window_add_event(Window *window, WindowEvent event) {
    json_t *stored = json_pack("{s:s, s:s?, s:b}", "event", event.event, "file", event.file, "state", event.is_state);
    if (event.unit)
        json_object_update_new(
            stored, json_pack("{s:s, s:f, s:f}", "unit", event.unit, "scale", event.scale, "period", event.period));
    json_array_append_new(json_object_get(window->record, "events"), stored);
    take_event(window, stored);
}

void window_add_finding(Window *window, const char *list, json_t *finding) {
    json_array_append_new(json_object_get(window->record, list), finding);
}

bool window_commit(Window *window, GError **err) {
    g_autofree char *record = g_build_filename(window->path, RECORD, NULL), *windows = g_path_get_dirname(window->path);
    g_autofree char *stamp = format_time(window->started, "%Y%m%dT%H%M%SZ");
    g_autofree char *target = pattern_replace(PATTERN("[^a-z0-9.]+"), window->target, "-");
    if (!file_write_json(record, window->record, err))
        return false;
    for (int twin = 1;; twin++) {
        g_autofree char *path = g_strdup_printf("%s/%s-%.*s-%d", windows, stamp, LONGEST_NAME, target, twin);
        if (rename(window->path, path) == 0) {
            g_free(window->path);
            window->path = g_steal_pointer(&path);
            return true;
        }
        if (errno != ENOTEMPTY && errno != EEXIST) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "%s: %s", path, g_strerror(errno));
            return false;
        }
    }
}

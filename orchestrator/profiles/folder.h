// The folder that `jmhwhy profile` writes, format 1. It is the only code that knows its paths and fields.
//
//     profile.json                       the format, the limits of a continuous store, and how each target last ended
//     windows/20261201T100000Z-NAME/     one target's window: window.json, and the files that it names
#pragma once

#include "analysis/json.h"
#include "analysis/stacks/profile.h"

// One event of a window.
typedef struct {
    const char *event;
    const char *file; // pprof or collapsed stacks; NULL if there was no sample
    // Of collapsed stacks, which do not say: a count times `scale` is in `unit`, and one sample adds `period` of that.
    const char *unit;
    double scale, period;
    bool is_state; // what was there at the end, not what accrued
} WindowEvent;

typedef struct {
    char *path;
    const char *target;
    gint64 started; // Unix time
    double seconds;
    GStrv labels;
    GArray *events; // WindowEvent
    json_t *record; // window.json, which holds the texts; its `threads`, `deadlocks` and `notes` are only ever shown
} Window;

void window_free(Window *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Window, window_free)

// jmhwhy/profiles in the XDG state folder, where such folders go unless the user says otherwise.
char *profile_folders_root(void);

bool profile_folder_exists(const char *path);

// profile.json. Fails with RUN_ERROR_FILE, or RUN_ERROR_FOLDER for a later format.
json_t *profile_folder_summary(const char *path, GError **err);
bool profile_folder_write_summary(const char *path, json_t *summary, GError **err);

// The names of its windows, oldest first, and the start that a name gives.
GStrv profile_folder_windows(const char *path);
gint64 window_name_time(const char *name);
char *window_path(const char *folder, const char *name);

// Fails with RUN_ERROR_FILE.
Window *window_read(const char *folder, const char *name, GError **err);

// A window is written into a hidden folder, and appears whole or not at all. These fail with RUN_ERROR_STORAGE.
Window *window_begin(const char *folder, const char *target, gint64 started, double seconds, char *const *labels,
                     GError **err);
bool window_add_file(Window *window, const char *name, GBytes *content, GError **err); // a name in .gz is compressed
void window_add_event(Window *window, WindowEvent event);
void window_add_finding(Window *window, const char *list, json_t *finding); // takes it; "threads", "deadlocks", "notes"
bool window_commit(Window *window, GError **err);

// Removes what an interrupted writer left.
void profile_folder_tidy(const char *path);

// "2026-12-01T10:00:00Z". The caller frees it.
char *window_time_text(gint64 time);

#include "orchestrator/profiles/windows.h"

#include "analysis/error.h"
#include "analysis/stacks/builder.h"
#include "orchestrator/profiles/file.h"

#include <string.h>

enum { MOST_LISTED = 100, LABELS_SUGGESTED = 8 };

static void leave_out(GPtrArray *warnings, const GError *problem) {
    if (warnings->len < MOST_LISTED)
        g_ptr_array_add(warnings, g_strdup_printf("%s; it is left out", problem->message));
}

static void explain_no_window(const char *folder, char **names, GError **err) {
    guint count = g_strv_length(names);
    if (count == 0) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY,
                    "%s holds no profile; its profile.json says how each target ended", folder);
        return;
    }
    g_autofree char *first = window_time_text(window_name_time(names[0])),
                    *last = window_time_text(window_name_time(names[count - 1]));
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_NO_MATCH,
                "no readable window of %s began in that time; the first began at %s, and the last at %s", folder, first,
                last);
}

// The different labels of the windows that have the same key as `label`.
static GPtrArray *labels_like(const GPtrArray *windows, const char *label) {
    GPtrArray *found = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < windows->len && found->len < LABELS_SUGGESTED; i++)
        for (char **own = ((const Window *)windows->pdata[i])->labels; *own; own++)
            if (strncmp(*own, label, strcspn(label, "=") + 1) == 0 &&
                !g_ptr_array_find_with_equal_func(found, *own, g_str_equal, NULL))
                g_ptr_array_add(found, *own);
    return found;
}

static bool keep_labelled(GPtrArray *windows, GPtrArray *labels, GError **err) {
    for (guint i = labels->len; i-- > 0;) {
        g_autoptr(GPtrArray) known = labels_like(windows, labels->pdata[i]);
        if (known->len == 0)
            continue;
        g_autofree char *list = g_strjoinv("`, `", (char **)known->pdata), *label = g_ptr_array_steal_index(labels, i);
        for (guint k = windows->len; k-- > 0;)
            if (!g_strv_contains((const char *const *)((const Window *)windows->pdata[k])->labels, label))
                g_ptr_array_remove_index(windows, k);
        if (windows->len == 0) {
            g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_NO_MATCH, "no window has the label `%s`; there is `%s`",
                        label, list);
            return false;
        }
    }
    return true;
}

GPtrArray *windows_select(const char *folder, ProfileSelection *selection, GPtrArray *warnings, GError **err) {
    g_autoptr(json_t) summary = profile_folder_summary(folder, err);
    if (!summary)
        return NULL;
    g_autoptr(GPtrArray) windows = g_ptr_array_new_with_free_func((GDestroyNotify)window_free);
    g_auto(GStrv) names = profile_folder_windows(folder);
    for (char **name = names; *name; name++) {
        gint64 time = window_name_time(*name);
        g_autoptr(GError) problem = NULL;
        Window *window = time >= selection->from && time < selection->to ? window_read(folder, *name, &problem) : NULL;
        if (window)
            g_ptr_array_add(windows, window);
        else if (problem)
            leave_out(warnings, problem);
    }
    if (windows->len == 0)
        explain_no_window(folder, names, err);
    return windows->len > 0 && keep_labelled(windows, selection->labels, err) ? g_steal_pointer(&windows) : NULL;
}

GStrv windows_events(const GPtrArray *windows) {
    GPtrArray *events = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < windows->len; i++) {
        const GArray *own = ((const Window *)windows->pdata[i])->events;
        for (guint k = 0; k < own->len && events->len < MOST_LISTED; k++)
            if (!g_ptr_array_find_with_equal_func(events, g_array_index(own, WindowEvent, k).event, g_str_equal, NULL))
                g_ptr_array_add(events, g_strdup(g_array_index(own, WindowEvent, k).event));
    }
    return (GStrv)g_ptr_array_free(events, FALSE);
}

// The window's event of that name, or the pprof file that has such a sample type.
static const WindowEvent *event_in(const Window *window, const char *name) {
    static const char *const HOMES[][2] = {{"samples", "cpu"},         {"allocs", "alloc"}, {"alloc_space", "alloc"},
                                           {"alloc_objects", "alloc"}, {"heap", "live"},    {"inuse_space", "live"},
                                           {"inuse_objects", "live"},  {"lock", "mutex"},   {"delay", "mutex"},
                                           {"contentions", "mutex"}};
    const char *home = name;
    for (size_t i = 0; i < G_N_ELEMENTS(HOMES); i++)
        if (g_ascii_strcasecmp(name, HOMES[i][0]) == 0)
            home = HOMES[i][1];
    for (guint i = 0; i < window->events->len; i++) {
        const WindowEvent *event = &g_array_index(window->events, WindowEvent, i);
        if (g_ascii_strcasecmp(event->event, name) == 0 || (!event->unit && g_str_equal(event->event, home)))
            return event;
    }
    return NULL;
}

static Profile *read_window(const Window *window, const char *name, const Filters *filters, GError **err) {
    const WindowEvent *event = event_in(window, name);
    g_autofree char *path = g_build_filename(window->path, event->file, NULL);
    g_autoptr(Input) input = event->file ? input_open(path, err) : NULL;
    g_autoptr(ProfileFile) file = input ? profile_file_open(input, false, err) : NULL;
    Profile *profile = !event->file ? profile_new() : file ? profile_file_read(file, name, filters, err) : NULL;
    if (!profile)
        return NULL;
    if (event->unit) {
        profile_scale(profile, event->scale);
        profile->measure = (Measure){.unit = event->unit, .period = event->period};
    }
    if (event->unit || g_ascii_strcasecmp(name, event->event) == 0)
        profile->measure.event = event->event;
    profile->measure.seconds = event->is_state ? 0 : window->seconds;
    return profile;
}

static bool have_one_target(const GPtrArray *windows) {
    for (guint i = 1; i < windows->len; i++)
        if (!g_str_equal(((const Window *)windows->pdata[i])->target, ((const Window *)windows->pdata[0])->target))
            return false;
    return true;
}

// NULL if none of them can be read.
static Profile *merge_windows(const GPtrArray *windows, guint first, guint end, const char *event,
                              const Filters *filters, GPtrArray *warnings) {
    g_autoptr(Profile) sum = profile_new();
    g_autoptr(ProfileBuilder) builder = profile_builder_new(sum);
    bool alike = have_one_target(windows);
    guint count = 0;
    for (guint i = first; i < end; i++) {
        const Window *window = windows->pdata[i];
        g_autoptr(GError) problem = NULL;
        g_autoptr(Profile) profile = read_window(window, event, filters, &problem);
        if (profile && sum->measure.unit && g_strcmp0(sum->measure.unit, profile->measure.unit) != 0)
            problem = g_error_new(ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "%s is in another unit than the window before",
                                  window->path);
        if (problem) {
            leave_out(warnings, problem);
            continue;
        }
        g_autofree char *label = alike ? NULL : g_strconcat("target=", window->target, NULL);
        profile_builder_add(builder, profile, (char *[]){label, NULL});
        count++;
    }
    if (count > 0 && sum->measure.seconds == 0)
        profile_scale(sum, 1.0 / count);
    return count > 0 ? g_steal_pointer(&sum) : NULL;
}

GPtrArray *windows_read(const GPtrArray *windows, const char *event, guint parts, const Filters *filters,
                        GPtrArray *warnings, GError **err) {
    g_auto(GStrv) events = windows_events(windows);
    event = event ? event : events[0] ? events[0] : "cpu";
    g_autoptr(GPtrArray) having = g_ptr_array_new();
    for (guint i = 0; i < windows->len; i++)
        if (event_in(windows->pdata[i], event))
            g_ptr_array_add(having, windows->pdata[i]);
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    parts = MIN(parts, having->len);
    for (guint part = 0; part < parts; part++) {
        Profile *profile = merge_windows(having, part * having->len / parts, (part + 1) * having->len / parts, event,
                                         filters, warnings);
        if (profile)
            g_ptr_array_add(profiles, profile);
    }
    g_autofree char *list = g_strjoinv(", ", events);
    if (having->len == 0)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_NO_MATCH, "the event `%s` was not recorded; there is %s", event,
                    list);
    else if (profiles->len == 0)
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_INPUT, "no window can be read: %s",
                    (char *)warnings->pdata[warnings->len - 1]);
    return profiles->len > 0 ? g_steal_pointer(&profiles) : NULL;
}

// Adds the window's findings of one list, each with its target, unless they are there already.
static void gather(json_t *about, const Window *window, const char *list, size_t first) {
    json_t *all = json_object_get(about, list), *own = json_object_get(window->record, list);
    for (size_t i = first; i < json_array_size(own) && json_array_size(all) < MOST_LISTED; i++) {
        g_autoptr(json_t) finding = json_copy(json_array_get(own, i));
        json_object_set_new(finding, "target", json_text(window->target));
        size_t known = 0;
        while (known < json_array_size(all) && !json_equal(json_array_get(all, known), finding))
            known++;
        if (known == json_array_size(all))
            json_array_append(all, finding);
    }
}

json_t *windows_describe(const GPtrArray *windows) {
    const Window *first = windows->pdata[0], *last = windows->pdata[windows->len - 1];
    g_autofree char *from = window_time_text(first->started),
                    *to = window_time_text(last->started + (gint64)(last->seconds + 0.5));
    json_t *targets = json_array();
    json_t *about = json_pack("{s:i, s:s, s:s, s:o, s:[], s:[], s:[]}", "count", (int)windows->len, "from", from, "to",
                              to, "targets", targets, "threads", "deadlocks", "notes");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = windows->len; i-- > 0;) {
        const Window *window = windows->pdata[i];
        gather(about, window, "deadlocks", 0);
        if (!g_hash_table_add(seen, (char *)window->target))
            continue;
        json_array_insert_new(targets, 0, json_text(window->target));
        gather(about, window, "threads", json_array_size(json_object_get(window->record, "threads")) - 1);
        gather(about, window, "notes", 0);
    }
    return about;
}

#include "orchestrator/profiles/source.h"

#include "analysis/error.h"
#include "analysis/stacks/labels.h"
#include "orchestrator/error.h"
#include "orchestrator/profiles/windows.h"

ProfileSource *source_open(const char *path, Input *input, const ProfileSelection *selection, bool all_labels,
                           GError **err) {
    g_autoptr(ProfileSource) source = g_new(ProfileSource, 1);
    *source = (ProfileSource){g_strdup(input ? input_name(input) : path), selection_of_all(), NULL, NULL,
                              g_ptr_array_new_with_free_func(g_free)};
    source->selection.from = selection->from;
    source->selection.to = selection->to;
    for (guint i = 0; i < selection->labels->len; i++)
        g_ptr_array_add(source->selection.labels, g_strdup(selection->labels->pdata[i]));
    if (!input)
        return (source->windows = windows_select(path, &source->selection, source->warnings, err))
                   ? g_steal_pointer(&source)
                   : NULL;
    if (!(source->file = profile_file_open(input, all_labels || source->selection.labels->len > 0, err)))
        return NULL;
    if (!selection_has_range(selection))
        return g_steal_pointer(&source);
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "a time range needs a folder of `jmhwhy profile`, and %s is a file",
                source->name);
    return NULL;
}

void source_free(ProfileSource *source) {
    if (!source)
        return;
    g_free(source->name);
    profile_selection_clear(&source->selection);
    profile_file_free(source->file);
    g_clear_pointer(&source->windows, g_ptr_array_unref);
    g_ptr_array_unref(source->warnings);
    g_free(source);
}

GStrv source_events(const ProfileSource *source) {
    return source->file ? profile_file_events(source->file) : windows_events(source->windows);
}

static GPtrArray *read_file(ProfileSource *source, const char *event, const Filters *filters, GError **err) {
    Profile *profile = profile_file_read(source->file, event, filters, err);
    if (!profile)
        return NULL;
    GPtrArray *profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    g_ptr_array_add(profiles, profile);
    return profiles;
}

GPtrArray *source_read_parts(ProfileSource *source, const char *event, guint parts, const Filters *filters,
                             GError **err) {
    g_autoptr(GPtrArray) profiles = source->file
                                        ? read_file(source, event, filters, err)
                                        : windows_read(source->windows, event, parts, filters, source->warnings, err);
    if (!profiles && !source->file)
        g_prefix_error(err, "%s: ", source->name);
    if (!profiles || labels_keep(profiles, (const char *const *)source->selection.labels->pdata, err))
        return g_steal_pointer(&profiles);
    g_prefix_error(err, "%s: ", source->name);
    return NULL;
}

Profile *source_read(ProfileSource *source, const char *event, const Filters *filters, GError **err) {
    g_autoptr(GPtrArray) profiles = source_read_parts(source, event, 1, filters, err);
    const Profile *profile = profiles ? profiles->pdata[0] : NULL;
    if (!profile || profile->stacks->len > 0)
        return profile ? g_ptr_array_steal_index(profiles, 0) : NULL;
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "%s: the profile has no %s samples", source->name,
                profile->measure.event);
    return NULL;
}

#include "orchestrator/profiles/page.h"

#include "analysis/report/flame.h"
#include "analysis/report/render.h"
#include "orchestrator/files.h"
#include "orchestrator/profiles/windows.h"

bool profile_page_write(const char *path, ProfileSource *source, const Profile *first, const Filters *filters,
                        json_t *targets, GError **err) {
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free),
                         shown = g_ptr_array_new();
    if (first)
        g_ptr_array_add(shown, (Profile *)first);
    g_auto(GStrv) events = source_events(source);
    for (char **event = events; *event; event++) {
        Profile *profile =
            first && g_strcmp0(*event, first->measure.event) == 0 ? NULL : source_read(source, *event, filters, NULL);
        if (profile)
            g_ptr_array_add(others, profile);
    }
    g_ptr_array_extend(shown, others, NULL, NULL);
    g_autofree char *name = g_filename_display_basename(source->name);
    g_autoptr(json_t) page =
        json_pack("{s:s, s:o, s:o, s:o, s:O?, s:o?}", "name", name, "labels", json_texts(source->selection.labels),
                  "graph", flame_build_alone(shown), "warnings", json_texts(source->warnings), "targets", targets,
                  "windows", source->windows ? windows_describe(source->windows) : NULL);
    g_autofree char *html = profile_html(page);
    return file_write(path, html, -1, err);
}

#include "orchestrator/store/runs.h"

#include "cloud/clock.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "orchestrator/store/journal.h"

enum { RUNS_LOOKED_AT = 200 };

char *runs_root(void) {
    return g_build_filename(g_get_user_state_dir(), "jmhwhy", "runs", NULL);
}

char *runs_new_id(void) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    return g_strdup_printf("%s-%06x", stamp, g_random_int() & 0xffffff);
}

char *runs_find(const char *name, GError **err) {
    g_autofree char *root = runs_root();
    g_autofree char *by_id = g_build_filename(root, name, NULL);
    const char *candidates[] = {name, by_id};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *journal = g_build_filename(candidates[i], "journal.jsonl", NULL);
        if (g_file_test(journal, G_FILE_TEST_IS_REGULAR))
            return g_canonicalize_filename(candidates[i], NULL);
    }
    g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "`%s` is neither a run folder nor the id of a run in %s", name, root);
    return NULL;
}

GStrv runs_of_pull(const char *repository, int pr) {
    g_autofree char *root = runs_root();
    g_auto(GStrv) names = folder_list(root);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    guint count = g_strv_length(names);
    for (guint i = count - MIN(count, RUNS_LOOKED_AT); i < count; i++) {
        g_autofree char *folder = g_build_filename(root, names[i], NULL);
        g_autoptr(Journal) journal = journal_read(folder, NULL);
        const json_t *subject = journal ? journal_last(journal, "subject") : NULL;
        if (json_has_text(subject, "repository", repository) && json_get_integer(subject, "pr") == pr &&
            !json_get_flag(json_object_get(subject, "options"), "dirty"))
            g_strv_builder_add(folders, folder);
    }
    return g_strv_builder_end(folders);
}

static bool is_old(const char *folder, double seconds, double service_time) {
    g_autoptr(Journal) journal = g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : journal_read(folder, NULL);
    if (!journal)
        return false;
    const json_t *entries = journal_entries(journal);
    double last = json_get_figure(json_array_get(entries, json_array_size(entries) - 1), "time");
    return last < clock_now() - seconds &&
           (double)json_get_integer(journal_last(journal, "lease_kept"), "expires") < service_time;
}

bool runs_remove_old(double seconds, double service_time, bool dry_run, GPtrArray *found, GError **err) {
    g_autofree char *root = runs_root();
    g_auto(GStrv) names = folder_list(root);
    for (char **name = names; *name; name++) {
        g_autofree char *folder = g_build_filename(root, *name, NULL);
        g_autoptr(Journal) unused = is_old(folder, seconds, service_time) ? journal_open(folder, NULL) : NULL;
        if (!unused) // or a live run holds it
            continue;
        if (!dry_run && !folder_remove(folder, err))
            return false;
        g_ptr_array_add(found, g_steal_pointer(&folder));
    }
    return true;
}

bool runs_place_is_inside(const char *place) {
    return place && !strstr(place, "../") && !g_str_has_suffix(place, "..");
}

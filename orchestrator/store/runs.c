#include "orchestrator/store/runs.h"

#include "orchestrator/error.h"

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

bool runs_place_is_inside(const char *place) {
    return place && !strstr(place, "../") && !g_str_has_suffix(place, "..");
}

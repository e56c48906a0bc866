#include "orchestrator/record/store.h"

#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "orchestrator/profiles/page.h"
#include "orchestrator/record/save.h"
#include "orchestrator/store/runs.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

static const double KEEP_SECONDS = 7 * 86400, MAX_BYTES = 2e9;

typedef struct {
    guint64 bytes;
    char name[];
} KeptWindow;

static guint64 disk_use(const char *path) {
    GStatBuf status;
    return g_lstat(path, &status) == 0 ? (guint64)MAX(status.st_size, status.st_blocks * 512) : 0;
}

static void keep_window(ProfileStore *store, const char *name) {
    g_autofree char *path = window_path(store->path, name);
    g_auto(GStrv) files = folder_list(path);
    KeptWindow *kept = g_malloc(sizeof *kept + strlen(name) + 1);
    g_stpcpy(kept->name, name);
    kept->bytes = disk_use(path);
    for (char **file = files; *file; file++) {
        g_autofree char *child = g_build_filename(path, *file, NULL);
        kept->bytes += disk_use(child);
    }
    store->counts.stored_bytes += kept->bytes;
    g_queue_push_tail(&store->kept, kept);
}

// The newest window stays even if it alone is over the size.
static void prune(ProfileStore *store) {
    gint64 oldest = g_get_real_time() / G_USEC_PER_SEC - (gint64)store->keep_seconds;
    for (KeptWindow *kept; (kept = g_queue_peek_head(&store->kept));) {
        g_autofree char *path = window_path(store->path, kept->name);
        bool over = (double)store->counts.stored_bytes > store->max_bytes && store->kept.length > 1;
        if (!(over || window_name_time(kept->name) + store->request->seconds < oldest) || !folder_remove(path, NULL))
            return;
        store->counts.stored_bytes -= kept->bytes;
        store->counts.pruned++;
        g_free(g_queue_pop_head(&store->kept));
    }
}

static bool write_summary(const ProfileStore *store, json_t *targets, GError **err) {
    g_autoptr(json_t) summary = json_pack("{s:b, s:O}", "continuous", store->request->continuous, "targets", targets);
    if (store->request->continuous)
        json_object_update_new(
            summary, json_pack("{s:f, s:f}", "keep_seconds", store->keep_seconds, "max_bytes", store->max_bytes));
    return profile_folder_write_summary(store->path, summary, err);
}

static double first_given(double given, double stored, double usual) {
    return given > 0 ? given : stored > 0 && stored < 1e18 ? stored : usual;
}

// Two releases in one folder would blur into one profile, and pruning must never reach what was recorded to be kept.
static bool take_over(ProfileStore *store, GError **err) {
    const ProfileRequest *request = store->request;
    bool ours = profile_folder_exists(store->path);
    g_autoptr(json_t) summary = ours ? profile_folder_summary(store->path, err) : NULL;
    if (ours && !summary)
        return false;
    g_auto(GStrv) names = ours ? profile_folder_windows(store->path) : folder_list(store->path);
    bool only_new_disk = !ours && g_strv_equal((const char *const *)names, (const char *[]){"lost+found", NULL});
    if (names[0] && !only_new_disk && !(request->continuous && json_get_flag(summary, "continuous"))) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "%s already holds %s; give --out a new folder", store->path,
                    ours ? "a profile" : "other files");
        return false;
    }
    store->keep_seconds = first_given(request->keep_seconds, json_get_figure(summary, "keep_seconds"), KEEP_SECONDS);
    store->max_bytes = first_given(request->max_bytes, json_get_figure(summary, "max_bytes"), MAX_BYTES);
    for (char **name = names; ours && *name; name++)
        keep_window(store, *name);
    profile_folder_tidy(store->path);
    g_autoptr(json_t) none = json_array();
    return write_summary(store, none, err);
}

static char *new_folder_path(void) {
    g_autofree char *root = profile_folders_root(), *id = runs_new_id();
    return g_build_filename(root, id, NULL);
}

ProfileStore *profile_store_open(const ProfileRequest *request, GError **err) {
    g_autoptr(ProfileStore) store = g_new(ProfileStore, 1);
    *store = (ProfileStore){
        .path = request->out ? g_strdup(request->out) : new_folder_path(), .request = request, .lock = -1};
    if (!folder_make(store->path, err))
        return NULL;
    store->lock = open(store->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                    "another `jmhwhy profile` is writing to %s; give --out a folder of its own", store->path);
        return NULL;
    }
    return take_over(store, err) ? g_steal_pointer(&store) : NULL;
}

void profile_store_close(ProfileStore *store) {
    if (!store->request->out && store->kept.length == 0)
        folder_remove(store->path, NULL);
    if (store->lock >= 0)
        close(store->lock);
    g_queue_clear_full(&store->kept, g_free);
    g_free(store->path);
    g_free(store);
}

static void count_target(ProfileStore *store, const Target *target) {
    store->counts.windows[target->status]++;
    if (!target->window)
        return;
    keep_window(store, strrchr(target->window->path, '/') + 1);
    store->counts.seconds += target->seconds;
    store->counts.deadlocks += json_array_size(json_object_get(target->window->record, "deadlocks")) > 0;
    store->counts.last_complete = g_get_real_time() / G_USEC_PER_SEC;
}

static bool write_page(const ProfileStore *store, const char *page, gint64 from, json_t *targets, GError **err) {
    g_auto(ProfileSelection) selection = selection_of_all();
    selection.from = from;
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    g_autoptr(ProfileSource) source = source_open(store->path, NULL, &selection, true, err);
    return source && profile_page_write(page, source, NULL, filters, targets, err);
}

// A Pod that was never meant to be profiled is no failure, unless there is no other.
static TargetStatus status_of_round(const GPtrArray *targets) {
    TargetStatus passed_over = TARGET_DISABLED;
    bool any = false;
    for (guint i = 0; i < targets->len; i++) {
        TargetStatus status = ((const Target *)targets->pdata[i])->status;
        if (status == TARGET_UNSUPPORTED || status == TARGET_CONFLICT || status == TARGET_FAILED)
            return status;
        any |= status == TARGET_COMPLETE;
        passed_over = status == TARGET_EXPIRED ? status : passed_over;
    }
    return any ? TARGET_COMPLETE : passed_over;
}

static bool write_metrics(ProfileStore *store, const GPtrArray *targets, GError **err) {
    store->counts.stored_windows = store->kept.length;
    g_autofree char *path = g_build_filename(store->path, "metrics.prom", NULL),
                    *text = profile_store_metrics(&store->counts, targets);
    return file_write(path, text, -1, err);
}

static void save_one(void *target, void *data) {
    const ProfileStore *store = data;
    target_save(target, store->path, (const char *const *)store->request->events);
}

json_t *profile_store_add_round(ProfileStore *store, GPtrArray *targets, GError **err) {
    side_by_side(targets, g_get_num_processors(), save_one, store);
    g_autoptr(json_t) listed = json_array();
    gint64 from = G_MAXINT64;
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = targets->pdata[i];
        count_target(store, target);
        from = target->window ? MIN(from, target->started) : from;
        json_array_append_new(listed, target_to_json(target));
    }
    g_autofree char *page = from == G_MAXINT64 ? NULL : g_build_filename(store->path, PROFILE_PAGE, NULL);
    bool written = !page || write_page(store, page, from, listed, err);
    if (store->request->continuous)
        prune(store);
    if (!written || !write_summary(store, listed, err) ||
        (store->request->continuous && !write_metrics(store, targets, err)))
        return NULL;
    bool stays = store->request->out || page;
    return json_pack("{s:i, s:s, s:o, s:o, s:O}", "schema", 1, "status", target_status_name(status_of_round(targets)),
                     "folder", json_text(stays ? store->path : NULL), "page", json_text(page), "targets", listed);
}

#include "orchestrator/record/target.h"

#include "analysis/text/plain.h"
#include "cloud/error.h"
#include "orchestrator/status.h"

static const struct {
    const char *name, *hint;
} STATUSES[] = {
    [TARGET_COMPLETE] = {"complete", "`jmhwhy show FOLDER` lists its methods, and `jmhwhy diff` compares two folders"},
    [TARGET_DISABLED] = {"disabled_by_metadata", "annotate the Pod with jmhwhy/profile-mode=continuous or temporary"},
    [TARGET_UNSUPPORTED] = {"unsupported_jvm",
                            "only HotSpot JVMs can be attached to, and `jps` lists them; for a Go service, use --url"},
    [TARGET_CONFLICT] = {"profiler_conflict", NULL},
    [TARGET_EXPIRED] = {"temporary_expired",
                        "remove jmhwhy/profile-mode from the Pod and set it again, or raise jmhwhy/profile-duration"},
    [TARGET_FAILED] = {"attach_failed", NULL},
};

const char *target_status_name(TargetStatus status) {
    return STATUSES[status].name;
}

Target *target_new(char *name) {
    Target *target = g_new(Target, 1);
    *target = (Target){.name = plain_text(name),
                       .labels = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                       .hint = STATUSES[TARGET_COMPLETE].hint,
                       .notes = g_ptr_array_new_with_free_func(g_free)};
    target_label(target, "target", target->name);
    g_free(name);
    return target;
}

void target_free(Target *target) {
    g_free(target->name);
    g_ptr_array_unref(target->labels);
    g_free(target->message);
    jvm_window_free(target->jvm);
    g_clear_pointer(&target->fetched, g_hash_table_unref);
    g_ptr_array_unref(target->notes);
    window_free(target->window);
    g_free(target);
}

GPtrArray *targets_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
}

void target_label(Target *target, const char *key, const char *value) {
    if (value)
        g_ptr_array_add(target->labels, g_strconcat(key, "=", value, NULL));
}

void target_end(Target *target, TargetStatus status, const char *hint, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(target->message);
    target->message = plain_text(message);
    target->status = status;
    target->hint = hint ? hint : STATUSES[status].hint;
}

void target_fail(Target *target, const GError *error) {
    bool remote = error->domain == REMOTE_ERROR;
    if (remote && error->code == REMOTE_ERROR_JVM)
        target_end(target, TARGET_UNSUPPORTED, NULL, "%s", error->message);
    else if ((remote && error->code == REMOTE_ERROR_CONFLICT) || g_error_matches(error, CLOUD_ERROR, CLOUD_ERROR_BUSY))
        target_end(target, TARGET_CONFLICT, status_of(error)->hint, "%s", error->message);
    else if (error->domain == CLOUD_ERROR)
        target_end(target, TARGET_FAILED,
                   "check that the service imports net/http/pprof, and that its port can be reached", "%s",
                   error->message);
    else
        target_end(target, TARGET_FAILED, status_of(error)->hint, "%s", error->message);
}

json_t *target_to_json(const Target *target) {
    json_t *object = json_pack("{s:s, s:s, s:s?, s:s}", "name", target->name, "status", STATUSES[target->status].name,
                               "message", target->message, "hint", target->hint);
    static const char *const KEYS[] = {"started", "seconds", "threads", "deadlocks", "notes"};
    if (target->window)
        json_object_set_new(object, "window", json_text(strrchr(target->window->path, '/') + 1));
    for (size_t i = 0; target->window && i < G_N_ELEMENTS(KEYS); i++)
        json_object_set(object, KEYS[i], json_object_get(target->window->record, KEYS[i]));
    return object;
}

void side_by_side(GPtrArray *items, guint at_once, GFunc function, void *data) {
    GThreadPool *pool = g_thread_pool_new(function, data, (int)MAX(MIN(items->len, at_once), 1), TRUE, NULL);
    for (guint i = 0; i < items->len; i++)
        g_thread_pool_push(pool, items->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}

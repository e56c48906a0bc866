// One thing that was to be profiled for one window, and how that ended.
#pragma once

#include "orchestrator/profiles/folder.h"
#include "remote/attach/attach.h"

typedef enum {
    TARGET_COMPLETE,
    TARGET_DISABLED,
    TARGET_UNSUPPORTED,
    TARGET_CONFLICT,
    TARGET_EXPIRED,
    TARGET_FAILED,
    TARGET_STATUS_COUNT
} TargetStatus;

const char *target_status_name(TargetStatus status); // "disabled_by_metadata"

typedef struct {
    char *name;
    GPtrArray *labels; // "key=value"; followed by a NULL
    TargetStatus status;
    char *message; // why it is not complete, or NULL
    const char *hint;

    gint64 started; // Unix time
    double seconds;
    JvmWindow *jvm;      // what was recorded: this, or
    GHashTable *fetched; // from a Go event to its GBytes
    GPtrArray *notes;    // char *
    Window *window;      // once that is saved
} Target;

// It begins as complete. Takes the name.
Target *target_new(char *name);
void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)
GPtrArray *targets_new(void);

void target_label(Target *target, const char *key, const char *value); // unless the value is NULL

// A NULL hint is the status's usual one, which a conflict and a failure do not have.
void target_end(Target *target, TargetStatus status, const char *hint, const char *format, ...) G_GNUC_PRINTF(4, 5);
void target_fail(Target *target, const GError *error);

// {"name", "status", "message", "hint"}, and for a saved window its "window", "seconds", "threads", "deadlocks",
// "notes".
json_t *target_to_json(const Target *target);

// Calls the function for each item, at most that many at once, and returns when all calls have.
void side_by_side(GPtrArray *items, guint at_once, GFunc function, void *data);

// What the orchestrator lends to code that waits or retries, so that a run can be stopped and can say what happened.
// Its functions may be called from any thread. A NULL supervisor never stops and hears nothing.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    NOTICE_PROGRESS, // what is being waited for
    NOTICE_RETRY,    // something failed and is tried again; counted for the review
    NOTICE_WARNING,  // belongs in the report
} NoticeKind;

typedef struct {
    bool (*may_continue)(void *data, GError **err);
    void (*notice)(void *data, NoticeKind kind, const char *text);
    void *data;
} Supervisor;

// False, with the reason, once the work must end. Every wait asks at least five times a second.
bool supervisor_may_continue(const Supervisor *supervisor, GError **err);

// The text must hold no secret.
void supervisor_notice(const Supervisor *supervisor, NoticeKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

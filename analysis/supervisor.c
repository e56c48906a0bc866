#include "analysis/supervisor.h"

bool supervisor_may_continue(const Supervisor *supervisor, GError **err) {
    return !supervisor || !supervisor->may_continue || supervisor->may_continue(supervisor->data, err);
}

void supervisor_notice(const Supervisor *supervisor, NoticeKind kind, const char *format, ...) {
    if (!supervisor || !supervisor->notice)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    supervisor->notice(supervisor->data, kind, text);
}

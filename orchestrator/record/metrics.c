#include "orchestrator/record/metrics.h"

#include <string.h>

#define PREFIX "jmhwhy_profile_"

static void begin_family(GString *text, const char *name, const char *help) {
    g_string_append_printf(text, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void write_family(GString *text, const char *name, const char *help, double value) {
    begin_family(text, name, help);
    g_string_append_printf(text, PREFIX "%s %.15g\n", name, value);
}

char *profile_store_metrics(const StoreCounts *counts, const GPtrArray *targets) {
    GString *text = g_string_new(NULL);
    begin_family(text, "windows_total", "Windows that were due, by how they ended.");
    for (TargetStatus status = 0; status < TARGET_STATUS_COUNT; status++)
        g_string_append_printf(text, PREFIX "windows_total{status=\"%s\"} %" G_GUINT64_FORMAT "\n",
                               target_status_name(status), counts->windows[status]);
    write_family(text, "recorded_seconds_total", "The length of all complete windows.", counts->seconds);
    write_family(text, "deadlocked_windows_total", "Windows that ended with a deadlock.", (double)counts->deadlocks);
    write_family(text, "pruned_windows_total", "Windows deleted for their age or the store's size.",
                 (double)counts->pruned);
    write_family(text, "stored_windows", "Windows in the store.", (double)counts->stored_windows);
    write_family(text, "stored_bytes", "The disk space that they take.", (double)counts->stored_bytes);
    write_family(text, "last_complete_timestamp_seconds", "When a window was last saved, in Unix time.",
                 (double)counts->last_complete);
    begin_family(text, "target_status", "How each target's last window ended.");
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = targets->pdata[i];
        g_autofree char *name = g_strdelimit(g_strdup(target->name), "\\\"\n", '_');
        g_string_append_printf(text, PREFIX "target_status{target=\"%s\",status=\"%s\"} 1\n", name,
                               target_status_name(target->status));
    }
    return g_string_free(text, FALSE);
}

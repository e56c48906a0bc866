// What every part of a run is lent: its limits, the signals that stop it, and a place for remarks.
#pragma once

#include "orchestrator/lease/lease.h"
#include "orchestrator/store/history.h"

typedef struct {
    RemarkKind kind;
    char *text;
} Remark;

typedef struct {
    Supervisor supervisor; // the same, for the code of cloud/ and remote/
    double started;        // Unix seconds
    double max_time;       // seconds; infinite until the settings are known
    double max_cost;       // 0: no limit
    const Lease *lease;    // NULL unless a server is rented
    RunStore *store;       // NULL until there is a run folder
    GArray *early;         // Remark: those made until then
} Control;

Control *control_new(void);
void control_free(Control *control);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Control, control_free)

// From now on SIGINT, SIGTERM and SIGHUP stop the run, and have a rented server deleted at once.
void control_catch_signals(void);
bool control_was_signalled(void);

// False, with the reason, after a signal, or if a job of that many seconds would pass the limit of time or cost.
bool control_has_time(const Control *control, double seconds, GError **err);

// Until the nearer of those limits.
double control_seconds_left(const Control *control);

// A sentence for the report. All but advice is printed too.
void control_remark(Control *control, RemarkKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Stores the remarks so far, and those to come, in that run folder.
bool control_set_store(Control *control, RunStore *store, GError **err);

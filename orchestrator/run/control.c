#include "orchestrator/run/control.h"

#include "analysis/text/quantity.h"
#include "cloud/clock.h"
#include "orchestrator/cli.h"
#include "orchestrator/error.h"
#include "orchestrator/run/progress.h"

#include <math.h>
#include <signal.h>

static volatile sig_atomic_t signalled;

static void on_signal(int number) {
    signalled = number;
    lease_abort();
}

void control_catch_signals(void) {
    cli_catch_signals(on_signal);
}

bool control_was_signalled(void) {
    return signalled != 0;
}

bool control_has_time(const Control *control, double seconds, GError **err) {
    double end = clock_now() + seconds;
    if (signalled) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_INTERRUPTED, "stopped by SIG%s", sigabbrev_np(signalled));
    } else if (end > control->started + control->max_time) {
        g_autofree char *limit = duration_format(control->max_time);
        g_set_error(err, RUN_ERROR, RUN_ERROR_TIME_LIMIT, "the time limit of %s leaves no room for more", limit);
    } else if (control->lease && end > lease_cost_deadline(control->lease)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_COST_LIMIT, "another hour would pass the cost limit of %.2f %s",
                    control->max_cost, lease_currency(control->lease));
    } else {
        return true;
    }
    return false;
}

double control_seconds_left(const Control *control) {
    double cost_deadline = control->lease ? lease_cost_deadline(control->lease) : INFINITY;
    return fmin(control->started + control->max_time, cost_deadline) - clock_now();
}

void control_remark(Control *control, RemarkKind kind, const char *format, ...) {
    static const char *const PRINTED[] = {
        [REMARK_NOTE] = "note", [REMARK_WARNING] = "warning", [REMARK_RETRY] = "retry"};
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (kind != REMARK_ADVICE)
        progress_say("%s: %s", PRINTED[kind], text);
    if (control->store)
        store_add_remark(control->store, kind, text, NULL); // a full disk will stop the next fork
    else
        g_array_append_val(control->early, ((Remark){kind, g_steal_pointer(&text)}));
}

bool control_set_store(Control *control, RunStore *store, GError **err) {
    for (guint i = 0; i < control->early->len; i++) {
        const Remark *remark = &g_array_index(control->early, Remark, i);
        if (!store_add_remark(store, remark->kind, remark->text, err))
            return false;
    }
    control->store = store;
    return true;
}

static bool may_continue(void *data, GError **err) {
    return control_has_time(data, 0, err);
}

static void notice(void *data, NoticeKind kind, const char *text) {
    if (kind == NOTICE_PROGRESS)
        progress_status("%s", text);
    else
        control_remark(data, kind == NOTICE_RETRY ? REMARK_RETRY : REMARK_WARNING, "%s", text);
}

static void remark_clear(void *remark) {
    g_free(((Remark *)remark)->text);
}

Control *control_new(void) {
    Control *control = g_new(Control, 1);
    *control = (Control){.supervisor = {may_continue, notice, control},
                         .started = clock_now(),
                         .max_time = INFINITY,
                         .early = g_array_new(FALSE, FALSE, sizeof(Remark))};
    g_array_set_clear_func(control->early, remark_clear);
    return control;
}

void control_free(Control *control) {
    g_array_unref(control->early);
    g_free(control);
}

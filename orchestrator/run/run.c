#include "orchestrator/run/run.h"

#include "analysis/text/quantity.h"
#include "orchestrator/run/progress.h"

#include <math.h>
#include <signal.h>

static volatile sig_atomic_t signalled;

static void on_signal(int number) {
    signalled = number;
    lease_abort();
}

void run_catch_signals(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction before, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        sigaction(SIGNALS[i], NULL, &before);
        if (SIGNALS[i] != SIGHUP || before.sa_handler != SIG_IGN) // nohup is honoured
            sigaction(SIGNALS[i], &action, NULL);
    }
}

bool run_was_signalled(void) {
    return signalled != 0;
}

double run_max_time(const Run *run) {
    return run->options->max_time > 0 ? run->options->max_time : run->config->limits.time;
}

double run_max_cost(const Run *run) {
    return run->options->max_cost > 0 ? run->options->max_cost : run->config->limits.cost;
}

bool run_proves(const Run *run) {
    return run->config->proof.enabled && !run->options->no_prove;
}

bool run_is_idle(const Run *run) {
    return run->rows && json_array_size(run->rows) == 0;
}

bool run_has_time(const Run *run, double seconds, GError **err) {
    double end = clock_now() + seconds;
    if (signalled) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_INTERRUPTED, "stopped by SIG%s", sigabbrev_np(signalled));
    } else if (end > run->deadline) {
        g_autofree char *limit = duration_format(run_max_time(run));
        g_set_error(err, RUN_ERROR, RUN_ERROR_TIME_LIMIT, "the time limit of %s leaves no room for more", limit);
    } else if (run->lease && end > lease_cost_deadline(run->lease)) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_COST_LIMIT, "another hour would pass the cost limit of %.2f %s",
                    run_max_cost(run), lease_currency(run->lease));
    } else {
        return true;
    }
    return false;
}

bool run_record(Run *run, const char *event, json_t *fields, GError **err) {
    if (run->journal)
        return journal_add(run->journal, event, fields, err);
    json_object_set_new(fields, "event", json_string(event));
    json_array_append_new(run->unrecorded, fields);
    return true;
}

void run_remark(Run *run, const char *kind, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (!g_str_equal(kind, "review"))
        progress_say("%s: %s", kind, text);
    run_record(run, kind, json_pack("{s:o}", "text", json_text(text)), NULL); // a full disk will stop the next fork
}

static bool may_continue(void *data, GError **err) {
    return run_has_time(data, 0, err);
}

static void notice(void *data, NoticeKind kind, const char *text) {
    if (kind == NOTICE_PROGRESS)
        progress_status("%s", text);
    else
        run_remark(data, kind == NOTICE_RETRY ? "retry" : "warning", "%s", text);
}

Run *run_new(RunOptions *options) {
    Run *run = g_new0(Run, 1);
    run->options = options;
    run->supervisor = (Supervisor){may_continue, notice, run};
    run->started = clock_now();
    run->deadline = INFINITY;
    run->unrecorded = json_array();
    run->data = g_array_new(FALSE, FALSE, sizeof(DataSource));
    run->texts = g_string_chunk_new(256);
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    g_clear_error(&run->failure);
    g_clear_pointer(&run->items, g_ptr_array_unref);
    stored_free(run->stored);
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        g_clear_pointer(&run->builds[side].cases, g_ptr_array_unref);
        g_clear_pointer(&run->builds[side].jars, classes_close);
        g_free(run->commits[side]);
    }
    g_clear_pointer(&run->workspace, workspace_free);
    g_clear_pointer(&run->host, host_free);
    g_clear_pointer(&run->pack, pack_free);
    g_clear_pointer(&run->lease, lease_free);
    g_string_chunk_free(run->texts);
    g_array_unref(run->data);
    journal_free(run->journal);
    json_decref(run->unrecorded);
    g_free(run->id);
    g_free(run->folder);
    json_decref(run->rows);
    json_decref(run->earlier);
    g_free(run->target);
    g_clear_pointer(&run->filters, filters_free);
    g_clear_pointer(&run->config, config_free);
    g_clear_pointer(&run->pull, github_pull_free);
    g_clear_pointer(&run->github, github_free);
    g_clear_pointer(&run->repo, repo_free);
    actions_event_free(run->event);
    run_options_free(run->options);
    g_free(run);
}

#include "orchestrator/run/steps.h"

#include "analysis/report/report.h"
#include "orchestrator/report/files.h"
#include "orchestrator/report/outcome.h"
#include "orchestrator/report/post.h"
#include "orchestrator/run/measure.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/site.h"

#include <math.h>

// After a signal, a runner or a service manager will not wait long.
static const double LAST_POST_SECONDS = 5;

typedef struct {
    const char *name, *doing;
    bool (*applies)(const Run *);
    bool (*run)(Run *, GError **);
    bool (*undo)(Run *, GError **); // also of a step that failed, since it may have half worked
} Step;

static bool has_work(const Run *run) {
    return !run_is_idle(run);
}

static bool announces(const Run *run) {
    return has_work(run) && run->posts && run->event->in_actions;
}

static bool rents(const Run *run) {
    return run->lease != NULL;
}

static bool has_items(const Run *run) {
    return run->items && run->items->len > 0;
}

static bool announce(Run *run, GError **err) {
    g_autofree char *url = post_progress(run->github, journal_last(journal_entries(run->journal), "subject"), err);
    return (run->announced = url != NULL);
}

static const Step STEPS[] = {
    {"announce", "announcing the run on the pull request", announces, announce, NULL},
    {"rent", "renting a server", rents, site_rent, site_destroy},
    {"connect", "preparing the host", has_work, site_connect, site_leave},
    {"sync", "sending both commits", has_work, site_sync, NULL},
    {"build", "building both sides", has_work, site_build, NULL},
    {"choose", NULL, has_work, measure_choose, NULL},
    {"load", "getting the profiler and the data ready", has_items, site_load, NULL},
    {"measure", NULL, has_items, measure_all, NULL},
};

static bool run_step(Run *run, const Step *step, GError **err) {
    double began = clock_now();
    g_autoptr(GError) problem = NULL;
    if (step->doing)
        progress_say("%s", step->doing);
    bool done = step->run(run, &problem);
    // A signal or a limit makes calls fail in many ways, so it is taken for the reason.
    if (!done && run_has_time(run, 0, err))
        g_propagate_prefixed_error(err, g_steal_pointer(&problem), "%s: ", step->name);
    return run_record(run, "step", json_pack("{s:s, s:f}", "name", step->name, "seconds", clock_now() - began),
                      done ? err : NULL) &&
           done;
}

// Returns how many steps were begun.
static size_t run_steps(Run *run, GError **err) {
    size_t begun = 0;
    for (bool ok = true; ok && begun < G_N_ELEMENTS(STEPS); begun++) {
        if (!STEPS[begun].applies(run))
            continue;
        if (!run_has_time(run, 0, err))
            break;
        ok = run_step(run, &STEPS[begun], err);
    }
    return begun;
}

// Returns the error that means that something may still be billed, or NULL.
static GError *undo_steps(Run *run, size_t begun) {
    GError *leftover = NULL;
    while (begun-- > 0) {
        g_autoptr(GError) problem = NULL;
        if (!STEPS[begun].undo || !STEPS[begun].applies(run) || STEPS[begun].undo(run, &problem))
            continue;
        if (status_of(problem)->exit_code == EXIT_BILLED)
            leftover = g_steal_pointer(&problem);
        else
            progress_say("warning: cleaning up after %s: %s", STEPS[begun].name, problem->message);
    }
    return leftover;
}

static Outcome *save_report(Run *run, const GError *ending, GError **err) {
    json_t *end = json_object();
    const json_t *earlier_cost = json_object_get(journal_last(journal_entries(run->journal), "end"), "cost");
    outcome_set_status(end, ending);
    // A lease that was never begun knows nothing of earlier attempts.
    double amount = run->lease ? fmax(lease_cost(run->lease), json_get_figure(earlier_cost, "amount")) : NAN;
    json_object_set_new(end, "cost",
                        run->lease ? json_pack("{s:o, s:o}", "amount", json_figure(amount), "currency",
                                               json_text(lease_currency(run->lease)))
                                   : json_deep_copy(earlier_cost ? earlier_cost : json_null()));
    bool recorded = run_record(run, "end", end, err);
    Outcome *outcome = outcome_load(run->folder, recorded ? err : NULL);
    if (outcome) // on a full disk it can still be posted and printed
        report_files_write(run->folder, outcome->report, outcome->graphs, recorded ? err : NULL);
    return outcome;
}

// An earlier report on the same commit is worth more than the news that this run was stopped before it began.
static bool is_worth_posting(const Run *run, const json_t *report) {
    size_t i;
    const json_t *benchmark;
    json_array_foreach(json_object_get(report, "benchmarks"), i, benchmark)
        if (!json_has_text(benchmark, "verdict", "not_measured"))
            return true;
    if (!has_work(run))
        return json_array_size(json_object_get(report, "earlier")) > 0;
    return run->announced || !run_was_signalled();
}

static bool may_go_on_posting(void *data, GError **err) {
    double *deadline = data;
    if (run_was_signalled() && *deadline == 0)
        *deadline = clock_now() + LAST_POST_SECONDS;
    if (*deadline == 0 || clock_now() < *deadline)
        return true;
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_INTERRUPTED, "there is no time left after the signal");
    return false;
}

static void post(Run *run, const Outcome *outcome, GError **err) {
    if (!outcome || !run->posts || !is_worth_posting(run, outcome->report))
        return;
    double deadline = 0;
    github_supervise(run->github, &(Supervisor){may_go_on_posting, .data = &deadline});
    g_autofree char *url = post_report(run->github, outcome->report, err);
    github_supervise(run->github, NULL);
    if (url)
        progress_say("posted %s", url);
}

// `errors` ends with the one that sets the exit code; any may be NULL.
static int conclude(Run *run, Outcome *outcome, GError **errors, size_t count) {
    const GError *worst = NULL;
    g_autofree char *advice = run->lease ? lease_kept_advice(run->lease) : NULL;
    for (size_t i = 0; i < count; i++)
        worst = errors[i] ? errors[i] : worst;
    progress_say("run %s is in %s", run->id, run->folder);
    if (advice)
        progress_say("%s", advice);
    if (outcome)
        outcome_show(outcome, run->folder, worst);
    for (size_t i = 0; i < count; i++)
        if (errors[i] && errors[i] != worst)
            cli_warn("%s", errors[i]->message);
    if (worst)
        return cli_fail(worst);
    return run->options->exit_code && report_count_verdicts(outcome->report, "regression") ? EXIT_REGRESSION
                                                                                           : EXIT_DONE;
}

// After a signal the watchdog has already been told to delete, so the same order serves: the delete is first.
int steps_run(Run *run) {
    g_autoptr(GError) ending = NULL, unsaved = NULL, unposted = NULL;
    progress_say("run %s: %.10s against %.10s", run->id, run->commits[ARM_HEAD], run->commits[ARM_BASE]);
    size_t begun = run_steps(run, &ending);
    g_autoptr(Outcome) outcome = save_report(run, ending, &unsaved);
    post(run, outcome, &unposted);
    g_autoptr(GError) leftover = undo_steps(run, begun);
    if (leftover)
        run_record(run, "warning", json_pack("{s:o}", "text", json_text(leftover->message)), NULL);
    GError *errors[] = {unposted, unsaved, ending, leftover};
    return conclude(run, outcome, errors, G_N_ELEMENTS(errors));
}

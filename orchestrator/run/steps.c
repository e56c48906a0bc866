#include "orchestrator/run/steps.h"

#include "cloud/clock.h"
#include "orchestrator/report/build.h"
#include "orchestrator/report/files.h"
#include "orchestrator/report/post.h"
#include "orchestrator/report/show.h"
#include "orchestrator/run/attempt.h"
#include "orchestrator/run/measure.h"
#include "orchestrator/run/progress.h"

#include <math.h>

// After a signal, a runner or a service manager will not wait long.
static const double LAST_POST_SECONDS = 5;

typedef struct {
    const Request *request;
    Control *control;
    RunStore *store;
    Testbed *testbed;
    Measurement measurement;
    bool announced; // a progress comment is on the pull request
} Run;

typedef struct {
    const char *name, *doing;
    bool (*applies)(const Run *);
    bool (*run)(Run *, GError **);
    bool (*undo)(Testbed *, GError **); // also of a step that failed, since it may have half worked
} Step;

static bool has_work(const Run *run) {
    return !request_is_idle(run->request);
}

static bool announces(const Run *run) {
    return has_work(run) && run->request->posts && run->request->event->in_actions;
}

static bool rents(const Run *run) {
    return run->testbed->lease != NULL;
}

static bool has_benchmarks(const Run *run) {
    return run->measurement.states && run->measurement.states->len > 0;
}

static bool announce(Run *run, GError **err) {
    g_autofree char *url = post_progress(run->request->github, &run->store->record, err);
    return (run->announced = url != NULL);
}

static bool rent(Run *run, GError **err) {
    return testbed_rent(run->testbed, run->store, err);
}

static bool log_in(Run *run, GError **err) {
    return testbed_connect(run->testbed, run->store, err);
}

static bool send_commits(Run *run, GError **err) {
    return testbed_sync(run->testbed, err);
}

static bool build(Run *run, GError **err) {
    return testbed_build(run->testbed, run->store, err);
}

static bool choose(Run *run, GError **err) {
    return measure_choose(&run->measurement, run->testbed, run->store, err);
}

static bool load(Run *run, GError **err) {
    return testbed_load(run->testbed, err);
}

static bool measure(Run *run, GError **err) {
    return measure_all(&run->measurement, run->testbed, run->store, err);
}

static const Step STEPS[] = {
    {"announce", "announcing the run on the pull request", announces, announce, NULL},
    {"rent", "renting a server", rents, rent, testbed_destroy},
    {"connect", "preparing the host", has_work, log_in, testbed_leave},
    {"sync", "sending both commits", has_work, send_commits, NULL},
    {"build", "building both sides", has_work, build, NULL},
    {"choose", NULL, has_work, choose, NULL},
    {"load", "getting the profiler and the data ready", has_benchmarks, load, NULL},
    {"measure", NULL, has_benchmarks, measure, NULL},
};

static bool run_step(Run *run, const Step *step, GError **err) {
    double began = clock_now();
    g_autoptr(GError) problem = NULL;
    if (step->doing)
        progress_say("%s", step->doing);
    bool done = step->run(run, &problem);
    // A signal or a limit makes calls fail in many ways, so it is taken for the reason.
    if (!done && control_has_time(run->control, 0, err))
        g_propagate_prefixed_error(err, g_steal_pointer(&problem), "%s: ", step->name);
    return store_add_step(run->store, (StepTime){step->name, clock_now() - began}, done ? err : NULL) && done;
}

// Returns how many steps were begun.
static size_t run_steps(Run *run, GError **err) {
    size_t begun = 0;
    for (bool ok = true; ok && begun < G_N_ELEMENTS(STEPS); begun++) {
        if (!STEPS[begun].applies(run))
            continue;
        if (!control_has_time(run->control, 0, err))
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
        if (!STEPS[begun].undo || !STEPS[begun].applies(run) || STEPS[begun].undo(run->testbed, &problem))
            continue;
        if (status_of(problem)->exit_code == EXIT_BILLED)
            leftover = g_steal_pointer(&problem);
        else
            progress_say("warning: cleaning up after %s: %s", STEPS[begun].name, problem->message);
    }
    return leftover;
}

static Report *save_report(Run *run, const GError *ending, GError **err) {
    const Lease *lease = run->testbed->lease;
    Price cost = store_cost(run->store);
    if (lease) // one that was never begun knows nothing of earlier attempts
        cost = (Price){fmax(lease_cost(lease), cost.amount), lease_currency(lease)};
    bool recorded = store_set_end(run->store, status_ending(ending), cost, err);
    Report *report = report_of_run(run->store);
    report_files_write(run->store->folder, report, recorded ? err : NULL); // on a full disk it can still be posted
    return report;
}

// An earlier report on the same commit is worth more than the news that this run was stopped before it began.
static bool is_worth_posting(const Run *run, const Report *report) {
    if (report_count(report, VERDICT_NOT_MEASURED) < report->benchmarks->len)
        return true;
    return has_work(run) ? run->announced || !control_was_signalled() : report->earlier->len > 0;
}

static bool may_go_on_posting(void *data, GError **err) {
    double *deadline = data;
    if (control_was_signalled() && *deadline == 0)
        *deadline = clock_now() + LAST_POST_SECONDS;
    if (*deadline == 0 || clock_now() < *deadline)
        return true;
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_INTERRUPTED, "there is no time left after the signal");
    return false;
}

static void note_move(const Run *run, Report *report) {
    g_autofree char *warning = post_describe_move(run->request->github, &run->store->record);
    if (!warning)
        return;
    control_remark(run->control, REMARK_WARNING, "%s", warning);
    report_add_sentence(report, report->warnings, warning);
    report_files_write(run->store->folder, report, NULL); // or else they stay as they were saved
}

static void post(const Run *run, Report *report, GError **err) {
    GitHub *github = run->request->github;
    if (!run->request->posts || !is_worth_posting(run, report))
        return;
    double deadline = 0;
    github_supervise(github, &(Supervisor){may_go_on_posting, .data = &deadline});
    if (!control_was_signalled())
        note_move(run, report);
    g_autofree char *url = post_report(github, report, err);
    github_supervise(github, NULL);
    if (url)
        progress_say("posted %s", url);
}

// `errors` ends with the one that sets the exit code; any may be NULL.
static int conclude(const Run *run, const Report *report, GError **errors, size_t count) {
    const GError *worst = NULL;
    g_autofree char *advice = rents(run) ? lease_kept_advice(run->testbed->lease) : NULL;
    for (size_t i = 0; i < count; i++)
        worst = errors[i] ? errors[i] : worst;
    progress_say("run %s is in %s", run->store->record.id, run->store->folder);
    if (advice)
        progress_say("%s", advice);
    report_show(report, run->store->folder, worst);
    for (size_t i = 0; i < count; i++)
        if (errors[i] && errors[i] != worst)
            cli_warn("%s", errors[i]->message);
    if (worst)
        return cli_fail(worst);
    return run->request->options->exit_code && report_count(report, VERDICT_REGRESSION) ? EXIT_REGRESSION : EXIT_DONE;
}

// After a signal the watchdog has already been told to delete, so the same order serves: the delete is first.
static int go_through(Run *run) {
    const RunRecord *record = &run->store->record;
    g_autoptr(GError) ending = NULL, unsaved = NULL, unposted = NULL;
    progress_say("run %s: %.10s against %.10s", record->id, record->commits[ARM_HEAD], record->commits[ARM_BASE]);
    size_t begun = run_steps(run, &ending);
    g_autoptr(Report) report = save_report(run, ending, &unsaved);
    post(run, report, &unposted);
    g_autoptr(GError) leftover = undo_steps(run, begun);
    if (leftover)
        store_add_remark(run->store, REMARK_WARNING, leftover->message, NULL);
    GError *errors[] = {unposted, unsaved, ending, leftover};
    return conclude(run, report, errors, G_N_ELEMENTS(errors));
}

int steps_run(const Request *request, Control *control, RunStore *resumed, GError **err) {
    control->max_time = request_max_time(request);
    control->max_cost = request_max_cost(request);
    g_autoptr(RunStore) started = NULL;
    g_autoptr(Testbed) testbed = testbed_new(request, control);
    if (!request_is_idle(request) && !testbed_check(testbed, err))
        return -1;
    if (resumed ? !attempt_resume(request, resumed, control, err) : !(started = attempt_start(request, control, err)))
        return -1;
    Run run = {request, control, resumed ? resumed : started, .testbed = testbed};
    int code = go_through(&run);
    measurement_clear(&run.measurement);
    return code;
}

#include "orchestrator/run/prove.h"

#include "analysis/proof/next.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/variant.h"
#include "orchestrator/store/experiments.h"
#include "remote/error.h"

#include <math.h>

static const VariantOps *const VARIANTS[VARIANT_KINDS] = {
    [VARIANT_CLASSES] = &CLASSES_VARIANT, [VARIANT_FLAGS] = &FLAGS_VARIANT, [VARIANT_COMMIT] = &COMMIT_VARIANT};

static void active_clear(ActiveExperiment *active) {
    g_strfreev(active->class_path);
    g_clear_pointer(&active->build.cases, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ActiveExperiment, active_clear)

static bool declare_not_run(const ActiveExperiment *active, const char *reason, GError **err) {
    return store_set_not_run(active->state->store, active->state->row->folder, active->experiment, reason, err);
}

static bool prepare(ActiveExperiment *active, const VariantOps *ops, GError **err) {
    const BenchmarkState *state = active->state;
    Experiment *experiment = active->experiment;
    g_autofree char *not_run = NULL;
    if (!state_tidy(state, experiment->arms, ARM_COUNT, false, NULL, err) || !ops->prepare(active, &not_run, err))
        return false;
    bool checks = !not_run && ops->check && !experiment->checked;
    if (checks && !ops->check(active, &not_run, err))
        return false;
    if (not_run)
        return declare_not_run(active, not_run, err);
    return !checks || store_set_checked(state->store, state->row->folder, experiment, err);
}

static bool measure_rounds(ActiveExperiment *active, GError **err) {
    BenchmarkState *state = active->state;
    Experiment *experiment = active->experiment;
    while (!experiment->proof.final) {
        size_t forks[ARM_COUNT];
        for (Arm arm = 0; arm < ARM_COUNT; arm++)
            forks[arm] = series_count(&experiment->arms[arm]);
        Arm arm = schedule_arm(forks, ARM_COUNT);
        g_autofree char *so_far = isnan(experiment->proof.recovered)
                                      ? g_strdup("")
                                      : g_strdup_printf(" recovers %.0f%% so far", 100 * experiment->proof.recovered);
        progress_status("proof %s, %s fork %zu: %s%s", state->label, arm_name(arm), forks[arm] + 1,
                        experiment->description, so_far);
        SampleSpec spec = arm == ARM_PATCHED ? active->patched : state_plain_spec(state, arm, EVENT_NONE);
        if (!state_fork(state, &spec, &experiment->arms[arm], err))
            return false;
        experiment_judge(experiment, state->store->config->proof.max_rounds);
    }
    return true;
}

// An earlier commit may lack objects, the pre-load's benchmark or the data's place.
static bool spoils_only_the_experiment(const GError *error) {
    return error_is_the_benchmarks(error) || g_error_matches(error, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT) ||
           g_error_matches(error, REMOTE_ERROR, REMOTE_ERROR_DATA) ||
           g_error_matches(error, RUN_ERROR, RUN_ERROR_CONFIG);
}

static bool carry_out(BenchmarkState *state, const Analysed *analysed, Experiment *experiment, GError **err) {
    const VariantOps *ops = VARIANTS[experiment->variant.kind];
    g_auto(ActiveExperiment) active = {state, analysed, experiment,
                                       .patched = state_plain_spec(state, ARM_HEAD, EVENT_NONE)};
    g_autoptr(GError) problem = NULL;
    bool done = prepare(&active, ops, &problem) && measure_rounds(&active, &problem);
    if (!done && !control_has_time(state->testbed->control, 0, err))
        return false;
    if (!done && !spoils_only_the_experiment(problem)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return false;
    }
    if (!done) {
        g_autofree char *first_line = g_strndup(problem->message, strcspn(problem->message, "\n"));
        if (!declare_not_run(&active, first_line, err))
            return false;
    }
    const Proof *proof = &experiment->proof;
    progress_say("%s: %s: %s%s%s", state->label, experiment->description, proof_outcome_name(proof->outcome),
                 proof->reason ? ", since " : "", proof->reason ? proof->reason : "");
    return !ops->release || ops->release(&active, err);
}

// Records what the experiments have shown so far, and the next one if there is to be one.
static bool plan_next(BenchmarkState *state, const Regression *regression, const GPtrArray *experiments, GError **err) {
    g_auto(Findings) findings = {0};
    g_autoptr(Experiment) next = next_experiment(regression, experiments, &findings);
    if (!store_set_findings(state->store, state->row->folder, &findings, err))
        return false;
    state->proved = !next || experiments->len >= (guint)state->store->config->proof.max_experiments;
    if (next && state->proved)
        control_remark(state->testbed->control, REMARK_NOTE,
                       "The search in %s stopped after %u experiments, which is `proof.max_experiments`.", state->label,
                       experiments->len);
    return state->proved || store_add_experiment(state->store, state->row->folder, g_steal_pointer(&next), err);
}

static size_t count_stale(const Request *request, char **commits) {
    size_t count = 0;
    for (; commits[count]; count++) {
        g_autofree char *shared = repo_merge_base(request->repo, request->commits[ARM_BASE], commits[count], NULL);
        if (g_strcmp0(shared, request->commits[ARM_BASE]) == 0)
            break;
    }
    return count;
}

bool prove_all(BenchmarkState *state, GError **err) {
    const Request *request = state->testbed->request;
    g_autoptr(Analysis) analysis = store_analyse(state->store, state->row->folder, err);
    g_auto(GStrv) commits =
        analysis ? repo_commits(request->repo, request->commits[ARM_BASE], request->commits[ARM_HEAD], err) : NULL;
    if (!commits)
        return false;
    const Analysed *analysed = analysis->benchmarks->pdata[0];
    Regression regression = {analysed->diagnosis, state->store->code, commits, count_stale(request, commits)};
    const GPtrArray *experiments = store_experiments(state->store, state->row->folder);
    while (!state->proved) {
        Experiment *last = experiments->len ? experiments->pdata[experiments->len - 1] : NULL;
        if (!(last && !last->proof.final ? carry_out(state, analysed, last, err)
                                         : plan_next(state, &regression, experiments, err)))
            return false;
    }
    return true;
}

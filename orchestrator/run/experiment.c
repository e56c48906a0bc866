#include "orchestrator/run/experiment.h"

#include "analysis/text/pattern.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/variant.h"
#include "orchestrator/store/experiments.h"
#include "remote/error.h"

#include <math.h>

static const VariantOps *const VARIANTS[VARIANT_KINDS] = {
    [VARIANT_EDITS] = &EDITS_VARIANT, [VARIANT_FLAGS] = &FLAGS_VARIANT, [VARIANT_COMMIT] = &COMMIT_VARIANT};

static void active_clear(ActiveExperiment *active) {
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        g_strfreev(active->class_paths[arm]);
    g_clear_pointer(&active->replaced, g_ptr_array_unref);
    g_clear_pointer(&active->build.cases, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ActiveExperiment, active_clear)

static bool declare_not_run(const ActiveExperiment *active, const char *reason, bool crashed, GError **err) {
    return store_set_not_run(active->state->store, active->state->row->folder, active->experiment, reason, crashed,
                             err);
}

// A benchmark may write to its data, so the arms start from data of the same age. Rounds from an earlier attempt aged
// all three alike.
static bool reset_data(const ActiveExperiment *active, GError **err) {
    Workspace *workspace = active->state->testbed->workspace;
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        if (!workspace_restore(workspace, active->arms[arm].build->tree, err))
            return false;
    return workspace_settle(workspace, err);
}

static bool prepare(ActiveExperiment *active, const VariantOps *ops, GError **err) {
    const BenchmarkState *state = active->state;
    Experiment *experiment = active->experiment;
    g_autofree char *not_run = NULL;
    if (experiment->variant.kind == VARIANT_EDITS && !active->undoer)
        return declare_not_run(active, "the classes of the two sides could not be compared", false, err);
    if (!state_tidy(state, experiment->arms, ARM_COUNT, false, NULL, err) || !ops->prepare(active, &not_run, err))
        return false;
    bool checks = !not_run && ops->check && !experiment->checked;
    if (checks && !ops->check(active, &not_run, err))
        return false;
    if (not_run)
        return declare_not_run(active, not_run, false, err);
    return (!checks || store_set_checked(state->store, state->row->folder, experiment, err)) && reset_data(active, err);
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
        if (!state_fork(state, &active->arms[arm], &experiment->arms[arm], err))
            return false;
        experiment_judge(experiment);
    }
    return true;
}

// An earlier commit may lack objects, the pre-load's benchmark or the data's place.
static bool spoils_only_the_experiment(const GError *error) {
    return error_is_the_benchmarks(error) || g_error_matches(error, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT) ||
           g_error_matches(error, REMOTE_ERROR, REMOTE_ERROR_DATA) ||
           g_error_matches(error, RUN_ERROR, RUN_ERROR_CONFIG);
}

// The message's first line names the arm, and the lines after it quote the log. Of those the exception tells most.
static char *reason_from(const char *message) {
    g_autofree char *first = g_strndup(message, strcspn(message, "\n"));
    const char *rest = message + strlen(first);
    g_autofree char *thrown =
        pattern_group(PATTERN("(?m-i)^\\s+(?:Suppressed: )?(.*\\b[\\w$]*(?:Exception|Error)\\b.*)$"), rest);
    g_autofree char *quote = thrown ? g_steal_pointer(&thrown) : pattern_group(PATTERN("(\\S.*)"), rest);
    return quote ? g_strdup_printf("%s `%s`", first, g_strdelimit(quote, "`", '\'')) : g_steal_pointer(&first);
}

bool experiment_carry_out(BenchmarkState *state, const Analysed *analysed, Undoer *undoer, Experiment *experiment,
                          GError **err) {
    const VariantOps *ops = VARIANTS[experiment->variant.kind];
    g_auto(ActiveExperiment) active = {state, analysed, undoer, .experiment = experiment};
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        active.arms[arm] = state_plain_spec(state, MIN(arm, ARM_HEAD), EVENT_NONE);
    g_autoptr(GError) problem = NULL;
    bool done = prepare(&active, ops, &problem) && measure_rounds(&active, &problem);
    if (!done && !control_has_time(state->testbed->control, 0, err))
        return false;
    if (!done && !spoils_only_the_experiment(problem)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return false;
    }
    g_autofree char *reason = done ? NULL : reason_from(problem->message);
    bool crashed = g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_FORK) ||
                   g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_SCENARIO) ||
                   g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_HUNG);
    if (reason && !declare_not_run(&active, reason, crashed, err))
        return false;
    const Proof *proof = &experiment->proof;
    progress_say("%s: %s: %s%s%s", state->label, experiment->description, proof_outcome_name(proof->outcome),
                 proof->reason ? ", since " : "", proof->reason ? proof->reason : "");
    return !ops->release || ops->release(&active, err);
}

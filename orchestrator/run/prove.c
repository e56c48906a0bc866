#include "orchestrator/run/prove.h"

#include "analysis/proof/next.h"
#include "orchestrator/run/experiment.h"
#include "orchestrator/run/patches.h"
#include "orchestrator/run/soundness.h"
#include "orchestrator/store/course.h"
#include "orchestrator/store/experiments.h"
#include "remote/workspace/experiment.h"

// Of every benchmark of the run.
static bool store_patch_so_far(RunStore *store, const ChangedSource *source, GError **err) {
    g_autoptr(GPtrArray) guilty = g_ptr_array_new();
    const GPtrArray *rows = store_chosen(store);
    for (guint i = 0; i < rows->len; i++) {
        const char *folder = ((const Row *)rows->pdata[i])->folder;
        g_auto(Findings) findings = folder ? store_findings(store, folder) : (Findings){0};
        if (findings.guilty && findings.guilty->len > 0 && store_regression_stands(store, folder))
            g_ptr_array_extend(guilty, findings.guilty, NULL, NULL);
    }
    g_autofree char *patch = patches_together(source, guilty);
    return store_set_undo_patch(store, patch, err);
}

// Records what the experiments have shown so far, and the next one if there is to be one.
static bool record_step(BenchmarkState *state, const Undoer *undoer, NextStep *step, GError **err) {
    RunStore *store = state->store;
    guint count = store_experiments(store, state->row->folder)->len;
    if (!store_set_findings(store, state->row->folder, &step->findings, err) ||
        (undoer && !store_patch_so_far(store, undoer->source, err)))
        return false;
    state->proved = !step->experiment || count >= (guint)store->config->proof.max_experiments;
    if (step->experiment && state->proved)
        control_remark(state->testbed->control, REMARK_NOTE,
                       "The search in %s stopped after %u experiments, which is `proof.max_experiments`.", state->label,
                       count);
    if (state->proved)
        return true;
    step->experiment->max_rounds =
        proof_max_rounds(store->config->proof.max_rounds, state_standing(state).triage.pairs);
    if (undoer && step->experiment->variant.kind == VARIANT_EDITS)
        patches_describe(undoer->source, step->experiment);
    return store_add_experiment(store, state->row->folder, g_steal_pointer(&step->experiment), err);
}

static bool plan_next(BenchmarkState *state, Regression *regression, Undoer *undoer, GError **err) {
    regression->pieces = undoer ? undoer->pieces : NULL;
    g_auto(NextStep) step = next_step(regression, store_experiments(state->store, state->row->folder));
    if (undoer && undoer->error) {
        g_propagate_error(err, g_steal_pointer(&undoer->error));
        return false;
    }
    if (step.open)
        return undoer_open(undoer, step.open, err);
    // Without them, a resumed search would be replayed by other weights, and lose its findings.
    if (step.wants_loaded)
        return (regression->loaded = soundness_loaded_classes(state, err));
    return record_step(state, undoer, &step, err);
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
    const CodeDiff *code = state->store->code;
    g_autoptr(Analysis) analysis = store_analyse(state->store, state->row->folder, err);
    g_auto(GStrv) commits =
        analysis ? repo_commits(request->repo, request->commits[ARM_BASE], request->commits[ARM_HEAD], err) : NULL;
    const Analysed *analysed = commits ? analysis->benchmarks->pdata[0] : NULL;
    g_autoptr(Undoer) undoer = analysed && code ? undoer_new(state->testbed, code, analysed->diagnosis, err) : NULL;
    if (!analysed || (code && !undoer))
        return false;
    Regression regression = {analysed->diagnosis, .close = undoer_close, .data = undoer, .commits = commits,
                             .stale = count_stale(request, commits)};
    const GPtrArray *experiments = store_experiments(state->store, state->row->folder);
    bool ok = true;
    while (ok && !state->proved && triage_stands(state_standing(state).triage)) {
        Experiment *last = experiments->len ? experiments->pdata[experiments->len - 1] : NULL;
        ok = last && !last->proof.final ? experiment_carry_out(state, analysed, undoer, last, err)
                                        : plan_next(state, &regression, undoer, err);
    }
    g_clear_pointer(&regression.loaded, g_hash_table_unref);
    ok = ok && (state->proved || !undoer || store_patch_so_far(state->store, undoer->source, err));
    return ok && workspace_remove_copies(state->testbed->workspace, err);
}

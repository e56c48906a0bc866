#include "orchestrator/run/prove.h"

#include "orchestrator/run/inquiry.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/site.h"
#include "remote/classes/check.h"
#include "remote/error.h"

#include <math.h>

// One experiment under way.
typedef struct {
    Run *run;
    Item *item;
    Experiment *experiment;
    const Analysed *analysed;
    ForkWish patched;
    GStrv class_path, flags;
    Build commit;
} Bench;

static void bench_clear(Bench *bench) {
    g_strfreev(bench->class_path);
    g_strfreev(bench->flags);
    g_clear_pointer(&bench->commit.cases, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

// Takes `fields`.
static bool amend(Bench *bench, json_t *fields, GError **err) {
    json_t *record = bench->experiment->record;
    json_object_update(record, fields);
    experiment_judge(bench->experiment, bench->run->config);
    json_object_set(fields, "benchmark", json_object_get(record, "benchmark"));
    json_object_set(fields, "number", json_object_get(record, "number"));
    return run_record(bench->run, "experiment", fields, err);
}

static bool declare_not_run(Bench *bench, const char *reason, GError **err) {
    return amend(bench, json_pack("{s:o}", "not_run", json_text(reason)), err);
}

static ForkWish plain_wish(const Bench *bench, Arm side) {
    return (ForkWish){&bench->run->builds[side], bench->item->cases[side], .event = EVENT_NONE, .scoring = true};
}

// An unscored, profiled fork that logs what it loads and throws. Its files stay in `series`.
static CheckLog *check_fork(Bench *bench, ForkWish wish, Series *series, GError **err) {
    Run *run = bench->run;
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *logs = g_build_filename(workspace_scratch(run->workspace), name, NULL);
    g_auto(GStrv) options = check_jvm_options(logs);
    wish.jvm_args = (const char *const *)options;
    wish.event = EVENT_CPU;
    if (!item_set_aside(run, series, 0, err) || !item_fork(run, bench->item, &wish, series, err))
        return NULL;
    return check_read(run->host, logs, run->stored->code, err);
}

static char *vanished_work(const Bench *bench, const Series *check) {
    g_autofree char *folder = series_fork(check, 0);
    g_autoptr(SideFiles) evidence =
        side_files_load(folder, &(LoadOptions){bench->run->stored->filters, EVENT_CPU}, NULL);
    const Side *patched = evidence ? side_files_side(evidence, NULL) : NULL;
    g_autofree char *method =
        patched ? diagnosis_vanished_work(bench->analysed->base, bench->analysed->head, patched) : NULL;
    return method ? g_strdup_printf("the patched build skips `%s`, which both base and head run", method) : NULL;
}

static bool check(Bench *bench, const GPtrArray *units, GError **err) {
    const Stored *stored = bench->run->stored;
    g_auto(Series) patched = stored_series(stored, bench->experiment->place, ARM_PATCHED, "check");
    g_auto(Series) head = stored_series(stored, bench->experiment->place, ARM_HEAD, "check");
    g_autofree char *reason = NULL;
    progress_status("proof %s: checking that the patched build is sound", bench->item->label);
    g_autoptr(CheckLog) log = check_fork(bench, bench->patched, &patched, err);
    if (!log)
        return false;
    if (check_judge(log, NULL, units, &reason) == CHECK_LINK_ERROR) {
        g_autoptr(CheckLog) usual = check_fork(bench, plain_wish(bench, ARM_HEAD), &head, err);
        if (!usual)
            return false;
        g_clear_pointer(&reason, g_free);
        check_judge(log, usual, units, &reason);
    }
    reason = reason ? reason : vanished_work(bench, &patched);
    return reason ? declare_not_run(bench, reason, err) : amend(bench, json_pack("{s:b}", "checked", true), err);
}

static bool prepare_restore(Bench *bench, GError **err) {
    Run *run = bench->run;
    g_autoptr(GPtrArray) units = experiment_units(bench->experiment, run->stored->code);
    bench->class_path =
        classes_patch(run->builds[ARM_BASE].jars, run->builds[ARM_HEAD].jars, run->stored->code, units, "proof", err);
    bench->patched.class_path = (const char *const *)bench->class_path;
    for (guint i = 0; i < units->len; i++)
        if (((const CodeUnit *)units->pdata[i])->is_benchmark) // its annotations go back too
            bench->patched.bench = bench->item->cases[ARM_BASE];
    return bench->class_path && (json_get_flag(bench->experiment->record, "checked") || check(bench, units, err));
}

static bool prepare_commit(Bench *bench, GError **err) {
    const char *commit = json_get_text(bench->experiment->record, "commit");
    progress_status("proof %s: building commit %.10s", bench->item->label, commit);
    if (!site_add_commit(bench->run, commit, &bench->commit, err))
        return false;
    bench->patched.build = &bench->commit;
    return (bench->patched.bench = benchlist_find(bench->commit.cases, bench->item->benchmark)) ||
           declare_not_run(bench, "that commit does not have the benchmark", err);
}

static bool prepare(Bench *bench, GError **err) {
    bench->patched = plain_wish(bench, ARM_HEAD);
    if (experiment_is(bench->experiment, "restore"))
        return prepare_restore(bench, err);
    if (experiment_is(bench->experiment, "commit"))
        return prepare_commit(bench, err);
    const json_t *flags = json_object_get(bench->experiment->record, "flags");
    bench->flags = g_new0(char *, json_array_size(flags) + 1);
    for (size_t i = 0; i < json_array_size(flags); i++)
        bench->flags[i] = g_strdup(json_string_value(json_array_get(flags, i)));
    bench->patched.jvm_args = (const char *const *)bench->flags;
    return true;
}

static bool drop_foreign_forks(Bench *bench, GError **err) {
    Series *arms = bench->experiment->arms;
    bool foreign = false;
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        foreign |= series_is_foreign(&arms[arm], workspace_facts(bench->run->workspace)->identity);
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        if (!item_set_aside(bench->run, &arms[arm], foreign ? 0 : series_count(&arms[arm]), err))
            return false;
    return true;
}

static bool measure_rounds(Bench *bench, GError **err) {
    Experiment *experiment = bench->experiment;
    while (!experiment->proof.final) {
        size_t forks[ARM_COUNT];
        for (Arm arm = 0; arm < ARM_COUNT; arm++)
            forks[arm] = series_count(&experiment->arms[arm]);
        Arm arm = schedule_arm(forks, ARM_COUNT);
        g_autofree char *so_far = isnan(experiment->proof.recovered)
                                      ? g_strdup("")
                                      : g_strdup_printf(" recovers %.0f%% so far", 100 * experiment->proof.recovered);
        progress_status("proof %s, %s fork %zu: %s%s", bench->item->label, arm_name(arm), forks[arm] + 1,
                        json_get_text(experiment->record, "experiment"), so_far);
        ForkWish wish = arm == ARM_PATCHED ? bench->patched : plain_wish(bench, arm);
        if (!item_fork(bench->run, bench->item, &wish, &experiment->arms[arm], err))
            return false;
        experiment_judge(experiment, bench->run->config);
    }
    return true;
}

// An earlier commit may lack objects, the pre-load's benchmark or the data's place.
static bool spoils_only_the_experiment(const GError *error) {
    return item_error_is_local(error) || g_error_matches(error, REMOTE_ERROR, REMOTE_ERROR_MISSING_COMMIT) ||
           g_error_matches(error, REMOTE_ERROR, REMOTE_ERROR_DATA) ||
           g_error_matches(error, RUN_ERROR, RUN_ERROR_CONFIG);
}

static bool carry_out(Bench *bench, GError **err) {
    g_autoptr(GError) problem = NULL;
    bool done = drop_foreign_forks(bench, &problem) && prepare(bench, &problem) && measure_rounds(bench, &problem);
    if (!done && !run_has_time(bench->run, 0, err))
        return false;
    if (!done && !spoils_only_the_experiment(problem)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return false;
    }
    if (!done) {
        g_autofree char *first_line = g_strndup(problem->message, strcspn(problem->message, "\n"));
        if (!declare_not_run(bench, first_line, err))
            return false;
    }
    const Proof *proof = &bench->experiment->proof;
    progress_say("%s: %s: %s%s%s", bench->item->label, json_get_text(bench->experiment->record, "experiment"),
                 proof_outcome_name(proof->outcome), proof->reason ? ", since " : "",
                 proof->reason ? proof->reason : "");
    return !bench->class_path || classes_remove_patches(bench->run->builds[ARM_HEAD].jars, err);
}

// Records what the experiments have shown so far, and the next one if there is to be one.
static bool plan_next(Run *run, Item *item, const Inquiry *inquiry, const GPtrArray *experiments, GError **err) {
    g_auto(InquiryStep) step = inquiry_next(inquiry, experiments);
    if (!run_record(
            run, "findings",
            json_pack("{s:s, s:O, s:O?}", "benchmark", item->place, "findings", step.findings, "commits", step.commits),
            err))
        return false;
    item->proved = !step.next || experiments->len >= (guint)run->config->proof.max_experiments;
    if (step.next && item->proved)
        run_remark(run, "note", "The search in %s stopped after %u experiments, which is `proof.max_experiments`.",
                   item->label, experiments->len);
    if (item->proved)
        return true;
    json_object_update_new(step.next,
                           json_pack("{s:s, s:i}", "benchmark", item->place, "number", experiments->len + 1));
    return run_record(run, "experiment", json_incref(step.next), err);
}

static size_t count_stale(const Run *run, char **commits) {
    size_t count = 0;
    for (; commits[count]; count++) {
        g_autofree char *shared = repo_merge_base(run->repo, run->commits[ARM_BASE], commits[count], NULL);
        if (g_strcmp0(shared, run->commits[ARM_BASE]) == 0)
            break;
    }
    return count;
}

bool prove_all(Run *run, Item *item, GError **err) {
    g_autoptr(Analysis) analysis = stored_analyse(run->stored, item->place, err);
    GStrv commits = analysis ? repo_commits(run->repo, run->commits[ARM_BASE], run->commits[ARM_HEAD], err) : NULL;
    if (!commits)
        return false;
    const Analysed *analysed = analysis->benchmarks->pdata[0];
    g_autoptr(Inquiry) inquiry =
        inquiry_new(analysed->diagnosis, run->stored->code, commits, count_stale(run, commits));
    while (!item->proved) {
        g_autoptr(GPtrArray) experiments = experiments_load(run->stored, journal_entries(run->journal), item->place);
        Experiment *last = experiments->len ? experiments->pdata[experiments->len - 1] : NULL;
        g_auto(Bench) bench = {run, item, last, analysed, .class_path = NULL};
        if (!(last && !last->proof.final ? carry_out(&bench, err) : plan_next(run, item, inquiry, experiments, err)))
            return false;
    }
    return true;
}

#include "orchestrator/run/soundness.h"

#include "analysis/cause/vanished.h"
#include "orchestrator/run/harness.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/store/experiments.h"
#include "orchestrator/store/series.h"
#include "remote/classes/check.h"

// An unscored, profiled fork that logs what it loads and throws. Its files stay in `series`.
static CheckLog *check_fork(BenchmarkState *state, SampleSpec spec, Series *series, GError **err) {
    const Testbed *testbed = state->testbed;
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *logs = g_build_filename(workspace_scratch(testbed->workspace), name, NULL);
    bool in_place = harness_of(state)->patches_in_place;
    g_autofree char *each = g_strconcat(logs, in_place ? "-%p-%t" : "", NULL); // a scenario may have several JVMs
    g_auto(GStrv) options = check_jvm_options(each);
    spec.jvm_args = (const char *const *)options;
    spec.event = EVENT_CPU;
    if (!store_set_aside(state->store, series, 0, err) || !state_fork(state, &spec, series, err))
        return NULL;
    CheckLog *log = check_read(testbed->host, logs, state->store->code, err);
    if (log && in_place)
        check_vouch(log);
    return log;
}

static char *skipped_work(const ActiveExperiment *active, const Series *check) {
    g_autofree char *folder = series_fork(check, 0);
    g_autoptr(SideFiles) files =
        side_files_load(folder, &(LoadOptions){.filters = active->state->store->filters}, NULL);
    const Side *patched = files ? side_files_side(files, NULL) : NULL;
    g_autofree char *method = patched ? vanished_work(active->analysed->base, active->analysed->head, patched) : NULL;
    return method ? g_strdup_printf("the patched build skips `%s`, which both base and head run", method) : NULL;
}

bool soundness_check(ActiveExperiment *active, char **not_run, GError **err) {
    BenchmarkState *state = active->state;
    g_auto(Series) patched = store_check_series(state->store, state->row->folder, active->experiment, ARM_PATCHED);
    g_auto(Series) head = store_check_series(state->store, state->row->folder, active->experiment, ARM_HEAD);
    progress_status("proof %s: checking that the patched build is sound", state->label);
    g_autoptr(CheckLog) log = check_fork(state, active->arms[ARM_PATCHED], &patched, err);
    if (!log)
        return false;
    if (check_judge(log, NULL, active->replaced, not_run) == CHECK_LINK_ERROR) {
        g_clear_pointer(not_run, g_free);
        g_autoptr(CheckLog) usual = check_fork(state, state_plain_spec(state, ARM_HEAD, EVENT_NONE), &head, err);
        if (!usual)
            return false;
        check_judge(log, usual, active->replaced, not_run);
    }
    if (!*not_run)
        *not_run = skipped_work(active, &patched);
    return true;
}

GHashTable *soundness_loaded_classes(BenchmarkState *state, GError **err) {
    g_auto(Series) series = store_check_series(state->store, state->row->folder, NULL, ARM_HEAD);
    progress_status("proof %s: learning which classes it loads", state->label);
    g_autoptr(CheckLog) log = check_fork(state, state_plain_spec(state, ARM_HEAD, EVENT_NONE), &series, err);
    return log ? g_hash_table_ref(check_loaded(log)) : NULL;
}

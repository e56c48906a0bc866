// A commit between base and head, built and loaded like them.
#include "orchestrator/run/progress.h"
#include "orchestrator/run/variant.h"

static bool prepare(ActiveExperiment *active, char **not_run, GError **err) {
    const BenchmarkState *state = active->state;
    const char *commit = active->experiment->variant.commit;
    progress_status("proof %s: building commit %.10s", state->label, commit);
    if (!testbed_add_commit(state->testbed, commit, &active->build, err))
        return false;
    active->arms[ARM_PATCHED].build = &active->build;
    if (!(active->arms[ARM_PATCHED].bench = benchlist_find(active->build.cases, state->row->benchmark)))
        *not_run = g_strdup("that commit does not have the benchmark");
    return true;
}

const VariantOps COMMIT_VARIANT = {.prepare = prepare};

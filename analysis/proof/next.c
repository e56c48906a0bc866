#include "analysis/proof/next.h"

#include "analysis/proof/claims.h"
#include "analysis/proof/suspicion.h"
#include "analysis/text/pattern.h"

#include <math.h>

void next_step_clear(NextStep *step) {
    g_clear_pointer(&step->experiment, experiment_free);
    findings_clear(&step->findings);
}

static bool close_mask(char *mask, void *data) {
    const Regression *regression = data;
    g_auto(Undoing) undoing = undoing_of(regression->pieces, mask);
    bool has_effect = regression->close(&undoing, regression->data);
    memcpy(mask, undoing.all, strlen(mask));
    return has_effect;
}

static char *describe_edits(const Variant *variant) {
    g_autofree char *edits = variant_describe(variant);
    if (variant->hunks->len > 0)
        return g_strdup_printf("undoing %s", edits);
    return g_strdup_printf("restoring %s%s", edits, variant->units->len == 1 ? " alone" : "");
}

static Experiment *undoing(const Regression *regression, const Suspicion *suspicion, const SearchStep *step) {
    g_auto(Undoing) closed = undoing_of(regression->pieces, step->pieces);
    regression->close(&closed, regression->data);
    Variant variant = undoing_to_variant(&closed, regression->pieces, suspicion->ranking);
    return experiment_new(variant, describe_edits(&variant), step->share);
}

// The likeliest dependency in the mask that is still one piece, or NULL.
static const char *closed_dependency(const Pieces *pieces, const Suspicion *suspicion, const char *mask) {
    for (guint rank = 0; mask[rank]; rank++) {
        size_t i = suspicion->ranking[rank];
        const CodeUnit *unit = piece_at(pieces, i)->unit;
        if (mask[i] == '1' && unit->dependency && !unit->is_part)
            return unit->dependency->name;
    }
    return NULL;
}

// Should the profile's guess inside a dependency fail, the next question is whether it is that dependency at all.
// There is no need to ask if nothing else changed.
static void guess_opened_dependencies(const Pieces *pieces, Suspicion *suspicion) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pieces->all->len; i++) {
        const CodeUnit *unit = piece_at(pieces, suspicion->ranking[i])->unit;
        if (!unit->is_part || !g_hash_table_add(seen, (void *)unit->dependency))
            continue;
        g_autofree char *mask = pieces_of_dependency(pieces, unit->dependency);
        if (strchr(mask, '0'))
            suspicion_add_guess(suspicion, g_steal_pointer(&mask), 1);
    }
}

typedef struct {
    GArray *trials;         // Trial
    GPtrArray *experiments; // of each trial
    GPtrArray *masks;
} Trials;

static Trials trials_of(const GPtrArray *experiments, const Pieces *pieces) {
    Trials all = {g_array_new(FALSE, FALSE, sizeof(Trial)), g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        if (experiment->variant.kind != VARIANT_EDITS)
            continue;
        g_auto(Undoing) undone = undoing_of_variant(&experiment->variant, pieces);
        g_array_append_val(all.trials,
                           ((Trial){{.pieces = undone.all, .share = experiment->share}, experiment->proof}));
        g_ptr_array_add(all.masks, g_steal_pointer(&undone.all));
        g_ptr_array_add(all.experiments, experiment);
    }
    return all;
}

static void trials_clear(Trials *all) {
    g_array_unref(all->trials);
    g_ptr_array_unref(all->experiments);
    g_ptr_array_unref(all->masks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trials, trials_clear)

// Returns whether the forks were too noisy to decide anything.
static bool search(const Regression *regression, const GPtrArray *experiments, NextStep *next) {
    enum { FEW_PIECES = 8 }; // these are searched sooner than the loaded classes are learnt
    const Pieces *pieces = regression->pieces;
    for (guint i = 0; i < experiments->len; i++) // an earlier attempt's
        if ((next->open =
                 variant_closed_dependency(&((const Experiment *)experiments->pdata[i])->variant, pieces->code)))
            return false;
    g_auto(Trials) done = trials_of(experiments, pieces);
    g_auto(Suspicion) suspicion = suspicion_of(regression->diagnosis, pieces, regression->loaded);
    guess_opened_dependencies(pieces, &suspicion);
    SearchSpace space = {.count = pieces->all->len,
                         .ranking = suspicion.ranking,
                         .weights = suspicion.weights,
                         .guesses = (const Claim *)suspicion.guesses->data,
                         .guess_count = suspicion.guesses->len,
                         .close = close_mask,
                         .data = (void *)regression};
    g_auto(SearchStep) step = search_next(&space, (const Trial *)done.trials->data, done.trials->len);
    for (guint i = 0; i < step.findings->len; i++) {
        size_t trial = g_array_index(step.findings, size_t, i);
        g_ptr_array_add(next->findings.guilty, done.experiments->pdata[trial]);
        next->open = next->open ? next->open : closed_dependency(pieces, &suspicion, done.masks->pdata[trial]);
    }
    for (guint i = 0; i < step.unfinished->len; i++)
        g_ptr_array_add(next->findings.unfinished, done.experiments->pdata[g_array_index(step.unfinished, size_t, i)]);
    // Restoring all of a dependency that the profile points at, or of the only one, would tell nothing new.
    if (!next->open && step.pieces && (!step.blind || space.count == 1))
        next->open = closed_dependency(pieces, &suspicion, step.pieces);
    next->wants_loaded = !next->open && step.blind && !regression->loaded && space.count > FEW_PIECES;
    if (step.pieces && !next->open && !next->wants_loaded)
        next->experiment = undoing(regression, &suspicion, &step);
    return step.stalled;
}

static Experiment *forcing(const Regression *regression, const Cause *cause) {
    const char *method = cause->method, *dot = strrchr(method, '.');
    const GPtrArray *found = regression->pieces ? code_find(regression->pieces->code, method) : NULL;
    bool huge = found && ((const CodeMethod *)found->pdata[0])->head.size > HUGE_METHOD_BYTES;
    g_autofree char *inline_it =
        g_strdup_printf("-XX:CompileCommand=inline,%.*s::%s", (int)(dot - method), method, dot + 1);
    char *flags[] = {"-XX:CompileCommand=quiet", inline_it, huge ? "-XX:-DontCompileHugeMethods" : NULL, NULL};
    double share = regression->diagnosis->causes->len > 1 ? cause->share : 1;
    return experiment_new(
        (Variant){VARIANT_FLAGS, .method = g_strdup(method), .flags = g_strdupv(flags)},
        g_strdup_printf("forcing the JIT to %s `%s` on head", huge ? "compile" : "inline", name_unqualified(method)),
        isnan(share) ? 1 : CLAMP(share, PROOF_LEAST_SHARE, 1));
}

static Experiment *next_jit_test(const Regression *regression, const GPtrArray *experiments) {
    const GPtrArray *causes = regression->diagnosis->causes;
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        if (cause->category == CATEGORY_JIT_DEINLINING && cause->method && strchr(cause->method, '.') &&
            !experiment_forcing(experiments, cause->method))
            return forcing(regression, cause);
    }
    return NULL;
}

// Blame gives the commit of a hunk, and the git diff that of one source file. Anything else is worth a bisection.
static bool is_dated(const Experiment *finding, const CodeDiff *code) {
    if (finding->commit || (finding->variant.hunks->len > 0 && g_array_index(finding->variant.hunks, Hunk, 0).commit))
        return true;
    g_autoptr(GPtrArray) units = variant_units(&finding->variant, code);
    guint old = 0;
    for (guint n = 0; n < units->len; n++) {
        const CodeUnit *unit = units->pdata[n];
        if (unit->is_resource || unit->dependency || (!unit->is_new && ++old > 1))
            return false;
    }
    return finding->variant.hunks->len == 0;
}

static bool has_answer(const Regression *regression, const GPtrArray *guilty) {
    if (!regression->pieces)
        return false;
    for (guint i = 0; i < guilty->len; i++)
        if (!is_dated(guilty->pdata[i], regression->pieces->code))
            return false;
    return guilty->len > 0;
}

static Experiment *bisect(const Regression *regression, const GPtrArray *experiments, Findings *findings) {
    static const Proof SKIPPED = {.outcome = PROOF_NOT_RUN};
    char *const *commits = regression->commits;
    size_t count = g_strv_length((GStrv)commits);
    g_autofree const Proof **outcomes = g_new0(const Proof *, count + 1);
    for (size_t i = 1; i < count; i++) {
        const Experiment *experiment = experiment_at_commit(experiments, commits[i - 1]);
        outcomes[i] = i <= regression->stale ? &SKIPPED : experiment ? &experiment->proof : NULL;
    }
    Bisection state = bisect_next(outcomes, count);
    if (state.next)
        return experiment_new((Variant){VARIANT_COMMIT, .commit = g_strdup(commits[state.next - 1])},
                              g_strdup_printf("going back to commit `%.10s`", commits[state.next - 1]), 1);
    if (state.slow - state.fast < count) {
        findings->commits = g_new0(char *, state.slow - state.fast + 1);
        for (size_t i = state.fast; i < state.slow; i++)
            findings->commits[i - state.fast] = g_strdup(commits[i]);
    }
    return NULL;
}

// Since the last patched build that ran: that one shows that the crash comes with some sets of hunks only. Figures in a
// message, such as a page's number or an address, differ from one crash to the next.
static bool crashed_alike_twice(const GPtrArray *experiments) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];
        if (experiment->proof.outcome != PROOF_NOT_RUN)
            g_hash_table_remove_all(seen);
        if (experiment->crashed && experiment->variant.kind != VARIANT_COMMIT &&
            !g_hash_table_add(seen, pattern_replace(PATTERN("[0-9a-f]*\\d[0-9a-f]*"), experiment->not_run, "")))
            return true;
    }
    return false;
}

static bool is_set(const NextStep *step) {
    return step->experiment || step->open || step->wants_loaded;
}

NextStep next_step(const Regression *regression, const GPtrArray *experiments) {
    NextStep step = {.findings = {g_ptr_array_new(), g_ptr_array_new(), NULL}};
    bool stalled = regression->pieces && regression->pieces->all->len > 0 && search(regression, experiments, &step);
    if (crashed_alike_twice(experiments)) {
        g_clear_pointer(&step.experiment, experiment_free);
        return (NextStep){.findings = step.findings};
    }
    if (!is_set(&step) && !stalled)
        step.experiment = next_jit_test(regression, experiments);
    if (!is_set(&step) && !stalled && !has_answer(regression, step.findings.guilty))
        step.experiment = bisect(regression, experiments, &step.findings);
    return step;
}

#include "analysis/proof/next.h"

#include "analysis/proof/claims.h"
#include "analysis/proof/search.h"
#include "analysis/text/phrase.h"

#include <math.h>

// The diagnosis, as the search takes it.
typedef struct {
    const CodeDiff *code;
    GArray *ranking;  // size_t
    GArray *guesses;  // Claim
    GPtrArray *masks; // owns the guesses' units
} Suspicion;

static guint unit_count(const CodeDiff *code) {
    return code ? code_units(code)->len : 0;
}

static GPtrArray *units_in(const CodeDiff *code, const char *mask) {
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; mask[i]; i++)
        if (mask[i] == '1')
            g_ptr_array_add(units, code_units(code)->pdata[i]);
    return units;
}

static void mark(char *mask, const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++)
        mask[((const CodeUnit *)units->pdata[i])->index] = '1';
}

// What must link with the units, and both ends of work that moved; until that adds no more.
static void close_mask(char *mask, const void *data) {
    const CodeDiff *code = data;
    for (bool grew = true; grew;) {
        g_autofree char *before = g_strdup(mask);
        g_autoptr(GPtrArray) units = units_in(code, mask);
        g_autoptr(GPtrArray) linked = units_close(code, units);
        g_autoptr(GPtrArray) sharing = units_sharing_work(code, linked);
        mark(mask, linked);
        mark(mask, sharing);
        grew = !g_str_equal(before, mask);
    }
}

static void rank(Suspicion *suspicion, const CodeUnit *unit) {
    for (guint i = 0; unit && i < suspicion->ranking->len; i++)
        if (g_array_index(suspicion->ranking, size_t, i) == unit->index)
            return;
    if (unit)
        g_array_append_val(suspicion->ranking, (size_t){unit->index});
}

static void guess(Suspicion *suspicion, const CodeUnit *unit, double share) {
    for (guint i = 0; i < suspicion->guesses->len; i++) {
        Claim *claim = &g_array_index(suspicion->guesses, Claim, i);
        if (claim->units[unit->index] == '1') {
            claim->share += share;
            return;
        }
    }
    char *mask = g_strnfill(unit_count(suspicion->code), '0');
    mask[unit->index] = '1';
    g_ptr_array_add(suspicion->masks, mask);
    g_array_append_val(suspicion->guesses, ((Claim){mask, share}));
    rank(suspicion, unit);
}

static Suspicion suspicion_of(const Diagnosis *diagnosis, const CodeDiff *code) {
    Suspicion suspicion = {code, g_array_new(FALSE, FALSE, sizeof(size_t)), g_array_new(FALSE, FALSE, sizeof(Claim)),
                           g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < diagnosis->causes->len; i++) {
        const Cause *cause = diagnosis->causes->pdata[i];
        const CodeUnit *unit = cause_unit(cause, code);
        if (unit)
            guess(&suspicion, unit, isnan(cause->share) ? 1 : cause->share);
    }
    // A lone suspect is claimed to be the whole cause, whatever part of the cost its samples showed.
    if (suspicion.guesses->len == 1)
        g_array_index(suspicion.guesses, Claim, 0).share = 1;
    for (guint i = 0; i < diagnosis->suspects->len; i++)
        rank(&suspicion, code_unit_of(code, g_array_index(diagnosis->suspects, Suspect, i).class));
    for (guint i = 0; i < unit_count(code); i++)
        rank(&suspicion, code_units(code)->pdata[i]);
    return suspicion;
}

static void suspicion_clear(Suspicion *suspicion) {
    g_array_unref(suspicion->ranking);
    g_array_unref(suspicion->guesses);
    g_ptr_array_unref(suspicion->masks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suspicion, suspicion_clear)

static Experiment *restoring(const CodeDiff *code, const char *mask, double share) {
    g_autoptr(GPtrArray) units = units_in(code, mask);
    g_autofree char *names = units_describe(units);
    Variant variant = variant_of_classes();
    for (guint i = 0; i < units->len; i++)
        variant_add_code_unit(&variant, units->pdata[i]);
    return experiment_new(variant, g_strdup_printf("restoring %s%s", names, units->len == 1 ? " alone" : ""), share);
}

// `stalled` says whether the forks were too noisy to decide anything.
static Experiment *search(const Regression *regression, const GPtrArray *experiments, GPtrArray *guilty,
                          bool *stalled) {
    const CodeDiff *code = regression->code;
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    g_autoptr(GPtrArray) tried = g_ptr_array_new(), masks = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        if (experiment->variant.kind != VARIANT_CLASSES)
            continue;
        g_autoptr(GPtrArray) units = variant_units(&experiment->variant, code);
        char *mask = g_strnfill(unit_count(code), '0');
        mark(mask, units);
        g_ptr_array_add(masks, mask);
        g_array_append_val(trials, ((Trial){{mask, experiment->share}, experiment->proof}));
        g_ptr_array_add(tried, experiment);
    }
    g_auto(Suspicion) suspicion = suspicion_of(regression->diagnosis, code);
    SearchSpace space = {unit_count(code),
                         (const size_t *)suspicion.ranking->data,
                         (const Claim *)suspicion.guesses->data,
                         suspicion.guesses->len,
                         close_mask,
                         code};
    g_auto(SearchStep) step = search_next(&space, (const Trial *)trials->data, trials->len);
    for (guint i = 0; i < step.findings->len; i++)
        g_ptr_array_add(guilty, tried->pdata[g_array_index(step.findings, size_t, i)]);
    *stalled = step.stalled;
    return step.units ? restoring(code, step.units, step.share) : NULL;
}

static Experiment *forcing(const Regression *regression, const Cause *cause) {
    const char *method = cause->method, *dot = strrchr(method, '.');
    const GPtrArray *found = regression->code ? code_find(regression->code, method) : NULL;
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

// One source file is an answer that the git diff turns into a commit. Anything else is worth a bisection.
static bool classes_have_answered(const CodeDiff *code, const GPtrArray *guilty) {
    for (guint i = 0; i < guilty->len; i++) {
        g_autoptr(GPtrArray) units = variant_units(&((const Experiment *)guilty->pdata[i])->variant, code);
        guint old = 0;
        for (guint n = 0; n < units->len; n++) {
            const CodeUnit *unit = units->pdata[n];
            if (unit->is_resource || unit->dependency || (!unit->is_new && ++old > 1))
                return false;
        }
    }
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

Experiment *next_experiment(const Regression *regression, const GPtrArray *experiments, Findings *findings) {
    *findings = (Findings){.guilty = g_ptr_array_new()};
    bool stalled = false;
    Experiment *next =
        unit_count(regression->code) > 0 ? search(regression, experiments, findings->guilty, &stalled) : NULL;
    if (!next && !stalled)
        next = next_jit_test(regression, experiments);
    if (!next && !stalled && !classes_have_answered(regression->code, findings->guilty))
        next = bisect(regression, experiments, findings);
    return next;
}

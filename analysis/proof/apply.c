#include "analysis/proof/apply.h"

#include "analysis/proof/claims.h"
#include "analysis/text/phrase.h"

enum { METHODS_NAMED = 6 };

typedef struct {
    Diagnosis *diagnosis;
    const CodeDiff *code;
    const GPtrArray *experiments;
    const Findings *findings;
    Pool *pool;
} Case;

static void add_evidence(Cause *cause, const char *sentence) {
    g_ptr_array_add(cause->evidence, (char *)sentence);
}

static bool is_called_by_another(const GPtrArray *methods, const CodeMethod *method) {
    for (guint i = 0; i < methods->len; i++) {
        const CodeMethod *caller = methods->pdata[i];
        for (guint n = 0; caller != method && n < caller->calls->len; n++)
            if (g_str_equal(g_array_index(caller->calls, CodeCall, n).name, method->name))
                return true;
    }
    return false;
}

// The edits that can act by themselves. An added or removed method acts through the edit that calls it; one that no
// edit calls may be an override.
static GPtrArray *edited_methods(const GPtrArray *units) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < units->len; i++)
        g_ptr_array_extend(all, ((const CodeUnit *)units->pdata[i])->methods, NULL, NULL);
    GPtrArray *methods = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const CodeMethod *method = all->pdata[i];
        if (method->origin != CODE_GENERATED && (method->change == CODE_MODIFIED || !is_called_by_another(all, method)))
            g_ptr_array_add(methods, (CodeMethod *)method);
    }
    return methods;
}

// NULL unless one edited method is all that restoring the units undoes.
static const CodeMethod *only_edit(const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++)
        if (((const CodeUnit *)units->pdata[i])->methods->len == 0)
            return NULL;
    g_autoptr(GPtrArray) methods = edited_methods(units);
    return methods->len == 1 ? methods->pdata[0] : NULL;
}

static void set_proof(const Case *c, Cause *cause, const Experiment *experiment) {
    cause->experiment = experiment;
    if (experiment->proof.outcome != PROOF_CONFIRMED || !cause->method)
        return;
    g_autoptr(GPtrArray) units = variant_units(&experiment->variant, c->code);
    const CodeMethod *only = only_edit(units);
    bool tested = experiment->variant.kind == VARIANT_FLAGS || (only && g_str_equal(cause->method, only->name));
    cause->narrowed = tested ? NARROWED_BY_EXPERIMENT : NARROWED_BY_EVIDENCE;
}

// The finding that holds the unit; else the experiment that restored the least with it. A confirmed set that the search
// went on to split says nothing of its other members.
static const Experiment *experiment_on(const Case *c, const CodeUnit *unit) {
    const GPtrArray *guilty = c->findings->guilty;
    for (guint i = 0; i < guilty->len; i++)
        if (variant_restores(&((const Experiment *)guilty->pdata[i])->variant, unit))
            return guilty->pdata[i];
    const Experiment *best = NULL;
    for (guint i = 0; i < c->experiments->len; i++) {
        const Experiment *experiment = c->experiments->pdata[i];
        if (variant_restores(&experiment->variant, unit) && experiment->proof.outcome != PROOF_CONFIRMED &&
            (!best || experiment->variant.units->len <= best->variant.units->len))
            best = experiment;
    }
    return best;
}

static void apply_jit_test(const Case *c, Cause *cause) {
    const Experiment *test = cause->method ? experiment_forcing(c->experiments, cause->method) : NULL;
    if (!test || cause->category != CATEGORY_JIT_DEINLINING)
        return;
    cause->jit_test = test;
    if (test->proof.outcome == PROOF_CONFIRMED && cause_outcome(cause) == PROOF_CONFIRMED)
        cause->narrowed = NARROWED_BY_EXPERIMENT;
    else if (test->proof.outcome == PROOF_CONFIRMED && cause_outcome(cause) != PROOF_REFUTED)
        set_proof(c, cause, test);
    else if (test->proof.outcome == PROOF_REFUTED && !test->proof.partial)
        add_evidence(cause, "Forcing the inline did not remove the cost, so the method's size is not the whole story: "
                            "its new code costs time too.");
}

// The one method that the profile saw among the edited ones, if there is just one.
static const CodeMethod *sampled_method(const Case *c, const GPtrArray *methods) {
    const CodeMethod *found = NULL;
    for (guint i = 0; i < methods->len; i++) {
        const CodeMethod *method = methods->pdata[i];
        for (guint n = 0; n < c->diagnosis->suspects->len; n++) {
            const Suspect *suspect = &g_array_index(c->diagnosis->suspects, Suspect, n);
            if (!suspect->sampled || g_strcmp0(suspect->method, method->name) != 0)
                continue;
            if (found && !g_str_equal(found->name, method->name))
                return NULL;
            found = method;
        }
    }
    return found;
}

static const char *list_methods(Pool *pool, const GPtrArray *methods) {
    g_autoptr(GString) list = g_string_new("The experiment cannot tell its edited methods apart:");
    for (guint i = 0; i < MIN(methods->len, METHODS_NAMED); i++)
        g_string_append_printf(list, "%s `%s`", i ? "," : "", ((const CodeMethod *)methods->pdata[i])->name);
    if (methods->len > METHODS_NAMED)
        g_string_append_printf(list, " and %u more", methods->len - METHODS_NAMED);
    return phrase(pool, "%s.", list->str);
}

// What the profile showed, as against what it made of an edit.
static bool is_symptom(Category category) {
    return category == CATEGORY_MEGAMORPHIC_CALL || category == CATEGORY_LOCK_CONTENTION ||
           category == CATEGORY_BLOCKING || category == CATEGORY_ALLOCATION || category == CATEGORY_OTHER_THREADS;
}

// What the profile showed holds whichever edit brought it about, so it passes from a guess to what was found instead.
static Cause *new_cause(const Case *c, const char *summary) {
    const GPtrArray *causes = c->diagnosis->causes;
    const Cause *guess = causes->len && cause_outcome(causes->pdata[0]) != PROOF_CONFIRMED ? causes->pdata[0] : NULL;
    Cause *cause = cause_new(guess && is_symptom(guess->category) ? guess->category : CATEGORY_UNEXPLAINED, summary);
    cause->hot_method = guess ? guess->hot_method : NULL;
    return cause;
}

static Cause *cause_from(const Case *c, const Experiment *finding) {
    g_autoptr(GPtrArray) units = variant_units(&finding->variant, c->code);
    g_autoptr(GPtrArray) methods = edited_methods(units);
    g_autofree char *names = units_describe(units);
    const CodeUnit *only = units->len == 1 ? units->pdata[0] : NULL;
    const CodeMethod *sole = only_edit(units), *method = sole ? sole : sampled_method(c, methods);
    Cause *cause = new_cause(c, method ? phrase(c->pool, "The slowdown comes with the edit to `%s`.", method->name)
                                       : phrase(c->pool, "The slowdown comes with the change to %s.", names));
    cause->method = method ? method->name : NULL;
    cause->share = finding->proof.recovered;
    cause->fix = phrase(
        c->pool, "Look at what the change to %s does to the code or the data that the benchmark uses, or take it back.",
        names);
    add_evidence(cause, "The profiles did not point at this change; a search by experiment found it.");
    if (method || only)
        cause->place = method ? method->place : only->place;
    if (only && only->dependency)
        cause->dependency = only->dependency;
    else if (!method && methods->len > 1)
        add_evidence(cause, list_methods(c->pool, methods));
    set_proof(c, cause, finding);
    return cause;
}

static bool is_named(const Case *c, const Experiment *finding) {
    for (guint i = 0; i < c->diagnosis->causes->len; i++) {
        const CodeUnit *unit = cause_unit(c->diagnosis->causes->pdata[i], c->code);
        if (unit && variant_restores(&finding->variant, unit))
            return true;
    }
    return false;
}

// The first of the commits is the oldest, so its parent is the last that was fast.
static Cause *cause_from_commits(const Case *c, char **commits, guint count) {
    const char *last = commits[count - 1];
    Cause *cause = new_cause(c, count == 1 ? phrase(c->pool, "The slowdown comes with commit `%.10s`.", last)
                                           : phrase(c->pool,
                                                    "The slowdown comes with one of the commits from `%.10s` to "
                                                    "`%.10s`; those between could not be measured.",
                                                    commits[0], last));
    cause->bisected = true;
    return cause;
}

static void apply_bisection(const Case *c) {
    GPtrArray *causes = c->diagnosis->causes;
    char **commits = c->findings->commits;
    guint count = commits ? g_strv_length(commits) : 0;
    if (count > 0 && c->findings->guilty->len == 0)
        g_ptr_array_add(causes, cause_from_commits(c, commits, count));
    // A bisection follows the whole slowdown, so it cannot date one of several causes.
    for (guint i = 0; count == 1 && c->findings->guilty->len < 2 && i < causes->len; i++) {
        Cause *cause = causes->pdata[i];
        if (cause_outcome(cause) != PROOF_CONFIRMED)
            continue;
        cause->place.commit = diagnosis_keep(c->diagnosis, commits[0]);
        add_evidence(cause, phrase(c->pool, "A bisection of the commits shows that the slowdown came in with `%.10s`.",
                                   commits[0]));
    }
}

static int rank_of(const Cause *cause) {
    return cause_outcome(cause) == PROOF_CONFIRMED ? 0 : cause_outcome(cause) == PROOF_REFUTED ? 2 : 1;
}

static int confirmed_first(const void *a, const void *b) {
    return rank_of(*(const Cause *const *)a) - rank_of(*(const Cause *const *)b);
}

// A cause that named nothing has no more to say once an experiment has.
static void put_in_order(const Case *c) {
    GPtrArray *causes = c->diagnosis->causes;
    g_ptr_array_sort(causes, confirmed_first); // which is stable
    for (guint i = causes->len; i-- > 0 && rank_of(causes->pdata[0]) == 0;) {
        const Cause *cause = causes->pdata[i];
        if (rank_of(cause) > 0 && !cause->method && !cause_unit(cause, c->code))
            g_ptr_array_remove_index(causes, i);
    }
}

void apply_experiments(Diagnosis *diagnosis, const CodeDiff *code, const GPtrArray *experiments,
                       const Findings *findings) {
    Case c = {diagnosis, code, experiments, findings, diagnosis->pool};
    for (guint i = 0; i < diagnosis->causes->len; i++) {
        Cause *cause = diagnosis->causes->pdata[i];
        const CodeUnit *unit = cause_unit(cause, code);
        const Experiment *experiment = unit ? experiment_on(&c, unit) : NULL;
        if (experiment)
            set_proof(&c, cause, experiment);
        apply_jit_test(&c, cause);
    }
    for (guint i = 0; code && i < findings->guilty->len; i++)
        if (!is_named(&c, findings->guilty->pdata[i]))
            g_ptr_array_add(diagnosis->causes, cause_from(&c, findings->guilty->pdata[i]));
    apply_bisection(&c);
    put_in_order(&c);
}

#include "analysis/proof/apply.h"

#include "analysis/proof/claims.h"
#include "analysis/proof/finding.h"
#include "analysis/proof/search.h"
#include "analysis/text/phrase.h"

#include <math.h>

typedef struct {
    Diagnosis *diagnosis;
    const CodeDiff *code;
    const GPtrArray *experiments;
    const Findings *findings;
    Pool *pool;
} Case;

static bool edits_its_method(const Case *c, const Variant *variant, const Cause *cause) {
    const GPtrArray *overloads = c->code && cause->method ? code_find(c->code, cause->method) : NULL;
    for (guint i = 0; overloads && i < overloads->len; i++)
        if (variant_touches(variant, overloads->pdata[i]))
            return true;
    return false;
}

static bool is_about(const Case *c, const Variant *variant, const Cause *cause) {
    const CodeUnit *unit = cause_unit(cause, c->code);
    return edits_its_method(c, variant, cause) || variant_lies_at(variant, &cause->place) ||
           (unit && variant_restores(variant, unit));
}

// The experiment that undid the least with it, and did not bring the speed back. One that did says nothing of a cause
// that only came along.
static const Experiment *experiment_on(const Case *c, const Cause *cause) {
    const Experiment *best = NULL;
    for (guint i = 0; i < c->experiments->len; i++) {
        const Experiment *experiment = c->experiments->pdata[i];
        if (experiment->proof.outcome != PROOF_CONFIRMED && is_about(c, &experiment->variant, cause) &&
            (!best || variant_size(&experiment->variant) <= variant_size(&best->variant)))
            best = experiment;
    }
    return best;
}

// What the profile showed, as against what it made of an edit.
static bool is_symptom(Category category) {
    return category == CATEGORY_MEGAMORPHIC_CALL || category == CATEGORY_LOCK_CONTENTION ||
           category == CATEGORY_BLOCKING || category == CATEGORY_ALLOCATION || category == CATEGORY_OTHER_THREADS;
}

// What the profile showed holds whichever edit brought it about, so it passes from a guess to what was found instead.
static Cause *add_cause(const Case *c) {
    GPtrArray *causes = c->diagnosis->causes;
    const Cause *guess = causes->len && cause_outcome(causes->pdata[0]) != PROOF_CONFIRMED ? causes->pdata[0] : NULL;
    Cause *cause = cause_new(guess && is_symptom(guess->category) ? guess->category : CATEGORY_UNEXPLAINED, NULL);
    cause->hot_method = guess ? guess->hot_method : NULL;
    g_ptr_array_add(causes, cause);
    return cause;
}

// Whether what the cause says is about a hunk that the finding could do without, though it may be of the same method.
static bool describes_another_hunk(const Case *c, const Finding *finding, const Cause *cause) {
    if (is_symptom(cause->category) || cause->category == CATEGORY_JIT_DEINLINING ||
        variant_lies_at(&finding->experiment->variant, &cause->place) ||
        (cause->line_is_guessed && edits_its_method(c, &finding->own, cause)))
        return false;
    for (guint i = 0; i < c->experiments->len; i++) {
        const Experiment *other = c->experiments->pdata[i];
        if (other->proof.outcome == PROOF_REFUTED && variant_lies_at(&other->variant, &cause->place))
            return true;
    }
    return false;
}

// The likeliest cause that the finding bears out. The other edits in it are there only because they had to be.
static Cause *cause_in(const Case *c, const Finding *finding) {
    for (guint i = 0; i < c->diagnosis->causes->len; i++) {
        Cause *cause = c->diagnosis->causes->pdata[i];
        if (cause_outcome(cause) != PROOF_CONFIRMED && is_about(c, &finding->own, cause) &&
            !describes_another_hunk(c, finding, cause))
            return cause;
    }
    return NULL;
}

// Returns the share of the slowdown that it accounts for.
static double apply_finding(const Case *c, const Experiment *experiment) {
    g_auto(Finding) finding = finding_of(experiment, c->code, c->experiments, c->findings->guilty);
    if (variant_size(&finding.own) == 0 || !(finding.share > 0))
        return 0;
    Cause *cause = cause_in(c, &finding);
    if (!cause)
        finding_explain(&finding, c->diagnosis, cause = add_cause(c));
    finding_confirm(&finding, c->diagnosis, cause);
    if (g_ptr_array_find(c->findings->unfinished, experiment, NULL))
        cause_add_evidence(cause, "The search ended before it could tell whether all that was undone is needed.");
    return finding.share;
}

static void apply_jit_test(const Case *c, Cause *cause) {
    const Experiment *test = cause->method ? experiment_forcing(c->experiments, cause->method) : NULL;
    if (!test || cause->category != CATEGORY_JIT_DEINLINING)
        return;
    cause->jit_test = test;
    if (test->proof.outcome == PROOF_CONFIRMED && cause_outcome(cause) != PROOF_REFUTED) {
        cause->experiment = cause_outcome(cause) == PROOF_CONFIRMED ? cause->experiment : test;
        cause->narrowed = NARROWED_BY_EXPERIMENT;
    } else if (test->proof.outcome == PROOF_REFUTED && !test->proof.partial) {
        cause_add_evidence(cause, "Forcing the inline did not remove the cost, so the method's size is not the whole "
                                  "story: its new code costs time too.");
    }
}

// The first of the commits is the oldest, so its parent is the last that was fast.
static void add_cause_from_commits(const Case *c, char **commits, guint count) {
    const char *last = commits[count - 1];
    Cause *cause = add_cause(c);
    cause->summary = count == 1 ? phrase(c->pool, "The slowdown comes with commit `%.10s`.", last)
                                : phrase(c->pool,
                                         "The slowdown comes with one of the commits from `%.10s` to `%.10s`; those "
                                         "between could not be measured.",
                                         commits[0], last);
    cause->bisected = true;
}

static void apply_bisection(const Case *c) {
    GPtrArray *causes = c->diagnosis->causes;
    char **commits = c->findings->commits;
    guint count = commits ? g_strv_length(commits) : 0;
    if (count > 0 && c->findings->guilty->len == 0)
        add_cause_from_commits(c, commits, count);
    // A bisection follows the whole slowdown, so it cannot date one of several causes.
    for (guint i = 0; count == 1 && c->findings->guilty->len < 2 && i < causes->len; i++) {
        Cause *cause = causes->pdata[i];
        if (cause_outcome(cause) != PROOF_CONFIRMED)
            continue;
        cause->place.commit = diagnosis_keep(c->diagnosis, commits[0]);
        cause_add_evidence(
            cause,
            phrase(c->pool, "A bisection of the commits shows that the slowdown came in with `%.10s`.", commits[0]));
    }
}

static int rank_of(const Cause *cause) {
    return cause_outcome(cause) == PROOF_CONFIRMED ? 0 : cause_outcome(cause) == PROOF_REFUTED ? 2 : 1;
}

static int confirmed_first(const void *left, const void *right) {
    const Cause *a = *(const Cause *const *)left, *b = *(const Cause *const *)right;
    return rank_of(a) - rank_of(b) ?: rank_of(a) == 0 ? (a->share < b->share) - (a->share > b->share) : 0;
}

// Experiments overrule the profile. A suspect can have no more of the slowdown than they leave; once they account for
// it, it goes, and so does a cause that named nothing once they have named something.
static void settle_suspects(const Case *c, double accounted) {
    GPtrArray *causes = c->diagnosis->causes;
    g_ptr_array_sort(causes, confirmed_first); // which is stable
    for (guint i = causes->len; i-- > 0;) {
        Cause *cause = causes->pdata[i];
        bool is_blank = !cause->method && !cause_unit(cause, c->code);
        bool goes = rank_of(cause) == 1 && accounted >= SEARCH_MOST && cause->category != CATEGORY_BENCHMARK_CHANGED;
        if (goes || (rank_of(cause) > 0 && is_blank && rank_of(causes->pdata[0]) == 0))
            g_ptr_array_remove_index(causes, i);
        else if (rank_of(cause) == 2)
            cause_set_share(cause, NAN, c->pool);
        else if (rank_of(cause) == 1 && cause->share > 1 - accounted)
            cause_set_share(cause, 1 - accounted, c->pool);
    }
}

void apply_experiments(Diagnosis *diagnosis, const CodeDiff *code, const GPtrArray *experiments,
                       const Findings *findings) {
    Case c = {diagnosis, code, experiments, findings, diagnosis->pool};
    for (guint i = 0; i < diagnosis->causes->len; i++) {
        Cause *cause = diagnosis->causes->pdata[i];
        cause->experiment = experiment_on(&c, cause);
    }
    double accounted = 0;
    for (guint i = 0; code && i < findings->guilty->len; i++)
        accounted += apply_finding(&c, findings->guilty->pdata[i]);
    for (guint i = 0; i < diagnosis->causes->len; i++)
        apply_jit_test(&c, diagnosis->causes->pdata[i]);
    apply_bisection(&c);
    settle_suspects(&c, accounted);
}

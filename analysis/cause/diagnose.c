#include "analysis/cause/diagnose.h"

#include "analysis/cause/comparable.h"
#include "analysis/cause/concerns.h"
#include "analysis/cause/course_words.h"
#include "analysis/cause/figures.h"
#include "analysis/cause/rules.h"
#include "analysis/cause/service_time.h"
#include "analysis/cause/suspects.h"
#include "analysis/cause/unexplained.h"
#include "analysis/cause/verdict.h"

#include <math.h>

enum { LEAST_FORKS = 3 }; // profiled for CPU, on each side

// The part of the slowdown that the causes explain, by the kinder of the two measures.
static double explained_part(const Comparison *c) {
    double part = 0;
    for (guint i = 0; i < c->causes->len; i++) {
        const Candidate *candidate = &g_array_index(c->causes, Candidate, i);
        if (candidate->cost.amount > 0 && candidate->category != CATEGORY_UNEXPLAINED)
            part += comparison_most_part(c, candidate->cost);
        part += candidate->spread > 0 ? candidate->spread / c->slowdown : 0;
    }
    return part;
}

static bool is_slower(const Comparison *c) {
    return c->triage.verdict == VERDICT_REGRESSION || (c->triage.verdict == VERDICT_INCONCLUSIVE && c->triage.low > 0);
}

// Without a slowdown from triage, the profiled forks may differ by chance alone: only code that is new counts.
static void keep_only_new_code(Comparison *c) {
    for (guint i = c->causes->len; i-- > 0;) {
        const Candidate *candidate = &g_array_index(c->causes, Candidate, i);
        bool plain = candidate->cost.moved && candidate->cost.amount > 0.02 * c->time.base &&
                     candidate->cost.head > 1.75 * candidate->cost.base;
        if (!candidate->edit || !plain)
            g_array_remove_index(c->causes, i);
    }
}

static void add_benchmark_change(Comparison *c, const CodeMethod *method) {
    const Symbol *edit = method ? symbols_of_method(c->symbols, method) : NULL;
    Candidate candidate = {.category = CATEGORY_BENCHMARK_CHANGED,
                           .edit = edit && edit->change ? edit : NULL,
                           .cost = {.amount = NAN, .margin = NAN},
                           .fix = "Land the change to the benchmark by itself, then compare again from there."};
    candidate.what = candidate.edit ? "is part of the benchmark and changed, so the sides are not comparable"
                                    : "The benchmark itself changed, so the sides are not comparable";
    candidate_add_evidence(c, &candidate, "%s", c->incomparable);
    // New work in the benchmark's own methods is this change, and no cause of its own.
    for (guint i = c->causes->len; i-- > 0;) {
        const Candidate *other = &g_array_index(c->causes, Candidate, i);
        const CodeMethod *edited = other->edit ? other->edit->change : NULL;
        if (!edited || edited->is_benchmark || edited->is_fixture || edited == method)
            g_array_remove_index(c->causes, i);
    }
    if (!is_slower(c))
        g_array_append_val(c->concerns, candidate);
    else if (explained_part(c) >= 0.5)
        g_array_append_val(c->causes, candidate);
    else
        g_array_prepend_val(c->causes, candidate);
}

static void find_causes(Comparison *c, const CodeMethod *changed_benchmark) {
    bool bare = c->main && c->main->as_share && c->triage.verdict != VERDICT_NO_REGRESSION;
    if (c->triage.verdict != VERDICT_NO_REGRESSION && comparison_reproduces(c))
        rules_find_causes(c);
    if (!is_slower(c) && !bare && !c->time.grew)
        keep_only_new_code(c);
    if (c->incomparable) {
        add_benchmark_change(c, changed_benchmark);
    } else if (c->main && (is_slower(c) || (bare && c->slowdown > 0)) && explained_part(c) < 0.3) {
        Candidate rest = unexplained_candidate(c);
        g_array_prepend_val(c->causes, rest);
    }
}

static void note(GPtrArray *notes, const char *sentence) {
    g_ptr_array_add(notes, (char *)sentence);
}

static void add_notes(const Comparison *c, GPtrArray *notes) {
    Pool *pool = c->pool;
    const CostTable *main = c->main;
    if (c->code && code_identical(c->code))
        note(notes, "The two builds are identical.");
    if (c->bytes.moved && fabs(c->bytes.amount) >= fmax(16, 0.01 * c->bytes.base))
        note(notes, phrase(pool, "Allocation went %s.", say_sides(c, c->bytes, "B/op")));
    if (!main)
        return;
    if (main->as_share && !g_str_equal(main->unit, "share"))
        note(notes,
             "Costs are not for each request, so they also grow with the load. Compare sides under the same load.");
    else if (main->as_share)
        note(notes,
             "With no score beside the profiles, costs are shares of the samples: one share falls when another grows.");
    else if (main->event == EVENT_CPU && !fork_is_calibrated(main->forks[0].fork))
        note(notes,
             "The sampling interval is not known, so a cost is a share of the samples times the time per operation; "
             "time off the CPU is spread over the methods that were on it.");
    if (is_slower(c) && MIN(main->base_count, main->count - main->base_count) < LEAST_FORKS)
        note(notes, "Fewer than three forks a side were profiled, so the noise floor is rough.");
    if (is_slower(c) && !main->as_share && !comparison_reproduces(c))
        note(notes,
             phrase(pool, "The profiled forks changed by %s, against %s in triage, so no cause is named from them.",
                    phrase_change(pool, c->time.amount / c->time.base), phrase_change(pool, c->triage.slowdown)));
    const CostTable *wall = c->tables[EVENT_WALL];
    if (wall && wall != main)
        note(notes, phrase(pool, "Idle threads are left out of the wall-clock profile; their time went %s.",
                           say_sides(c, cost_table_growth(wall, wall->buckets[BUCKET_IDLE]), wall->unit)));
}

static bool has_cause(const Comparison *c, Category category) {
    for (guint i = 0; i < c->causes->len; i++)
        if (g_array_index(c->causes, Candidate, i).category == category)
            return true;
    return false;
}

// A fork whose profile was damaged counts as taken, so that the asking ends.
static guint taken(const Comparison *c, Event event) {
    return MIN(side_count(c->base, event), side_count(c->head, event));
}

static Event event_wanted(const Comparison *c) {
    if (taken(c, EVENT_CPU) == 0)
        return EVENT_CPU;
    if (!is_slower(c) || !c->main || c->incomparable)
        return EVENT_NONE;
    bool open = explained_part(c) < 0.6, reproduced = comparison_reproduces(c);
    Selection locking = comparison_select(c, NULL);
    locking.with = TRAIT_LOCK;
    bool locks = has_cause(c, CATEGORY_LOCK_CONTENTION) || (open && selection_growth(locking).grew);
    bool left_the_cpu = comparison_on_cpu(c).amount < LEFT_THE_CPU && !has_cause(c, CATEGORY_OTHER_THREADS);
    if (taken(c, EVENT_WALL) == 0 &&
        (benchmark_is_scenario(c->head->benchmark) || (reproduced && (open || left_the_cpu))))
        return EVENT_WALL;
    if (reproduced && taken(c, EVENT_LOCK) == 0 && locks)
        return EVENT_LOCK;
    bool allocates = isnan(c->bytes.amount) ? open : c->bytes.grew && bytes_matter(c->bytes.amount, c->slowdown / 4);
    if (reproduced && taken(c, EVENT_ALLOC) == 0 && allocates && (open || has_cause(c, CATEGORY_ALLOCATION)))
        return EVENT_ALLOC;
    return open && !c->time.grew && taken(c, EVENT_CPU) < DIAGNOSIS_MOST_FORKS ? EVENT_CPU : EVENT_NONE;
}

// `named` gets the symbols that the causes speak of.
static void add_causes(const Comparison *c, const GArray *candidates, GPtrArray *causes, GPtrArray *named) {
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        g_ptr_array_add(causes, candidate_to_cause(c, candidate, candidates == c->concerns));
        g_ptr_array_add(named, (void *)candidate->edit);
        g_ptr_array_add(named, (void *)candidate->hot);
    }
}

// What the causes' own costs leave of the slowdown.
static double unclaimed(const Comparison *c) {
    double rest = comparison_rest(c);
    for (guint i = 0; i < c->causes->len; i++)
        rest += g_array_index(c->causes, Candidate, i).spread;
    return rest;
}

static void conclude(const Comparison *c, const MethodCosts *listed, const DiagnosisOptions *options,
                     Diagnosis *diagnosis) {
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    diagnosis->triage = c->triage;
    diagnosis->reason = verdict_reason(c, &options->rule, options->course);
    diagnosis->wanted = event_wanted(c);
    if (options->course) {
        course_add_notes(options->course, c->pool, diagnosis->notes);
        diagnosis->host = options->course->host;
    }
    add_notes(c, diagnosis->notes);
    add_causes(c, c->causes, diagnosis->causes, named);
    add_causes(c, c->concerns, diagnosis->concerns, named);
    figures_set_scores(c, diagnosis);
    if (c->triage.withdrawn) // triage's scores would contradict the fresh forks' slowdown
        diagnosis->score = (Sides){NAN, NAN};
    if (!listed)
        return;
    if (c->main && listed->table == c->main && !c->main->as_share && is_slower(c))
        diagnosis->unexplained = unclaimed(c);
    method_costs_list(listed, options->top, options->watch, named, diagnosis);
    figures_set_buckets(c, listed->table, diagnosis);
}

// The cost table whose methods are listed: the one asked for, else the first that there is.
static const CostTable *table_to_list(const Comparison *c, Event event) {
    const CostTable *table = event < EVENT_NONE ? c->tables[event] : NULL;
    for (Event other = 0; other < EVENT_NONE && !table; other++)
        table = c->tables[other];
    return table;
}

Diagnosis *diagnose(const Side *base, const Side *head, const CodeDiff *code, const DiagnosisOptions *options) {
    Triage triage = options->triage ? *options->triage : verdict_of_sides(base, head, &options->rule);
    const CodeMethod *changed_benchmark = NULL;
    g_autofree char *difference = comparable_difference(base, head, code, &changed_benchmark);
    if (triage.verdict == VERDICT_INCONCLUSIVE && !(triage.low > 0) && code && code_identical(code) && !difference)
        triage.verdict = VERDICT_NO_REGRESSION;
    Diagnosis *diagnosis = diagnosis_new(head->benchmark ? head->benchmark : base->benchmark);
    g_autoptr(Comparison) c = comparison_new(base, head, code, triage, options->rule.threshold, diagnosis->pool);
    c->incomparable = difference;
    if (c->main && !c->main->as_share && benchmark_is_scenario(diagnosis->benchmark))
        service_time_set(c);
    find_causes(c, changed_benchmark);
    if (triage.withdrawn)
        g_array_set_size(c->causes, 0);
    concerns_find(c, options->course);

    const CostTable *table = table_to_list(c, options->event);
    g_autoptr(MethodCosts) listed = table ? method_costs_new(table, c->symbols, options->root_at_project) : NULL;
    g_autoptr(MethodCosts) of_main =
        c->main && code && table != c->main ? method_costs_new(c->main, c->symbols, false) : NULL;
    conclude(c, listed, options, diagnosis);
    suspects_rank(c, table == c->main ? listed : of_main, diagnosis);
    return diagnosis;
}

#include "analysis/cause/diagnosis.h"

#include "analysis/cause/accounts.h"
#include "analysis/cause/comparable.h"
#include "analysis/cause/concerns.h"
#include "analysis/cause/rules.h"
#include "analysis/cause/suspects.h"
#include "analysis/cause/verdict.h"

#include <math.h>

enum { LEAST_FORKS = 3, MOST_FORKS = 6 }; // profiled for CPU, on each side

static void note(Inquiry *q, const char *sentence) {
    json_array_append_new(q->notes, json_text(sentence));
}

// The part of the slowdown that the causes explain, by the kinder of the two measures.
static double explained_part(const Inquiry *q) {
    double part = 0;
    for (guint i = 0; i < q->causes->len; i++) {
        const Lead *lead = &g_array_index(q->causes, Lead, i);
        if (lead->cost.amount > 0 && !g_str_equal(lead->category, "unexplained"))
            part += inquiry_most_part(q, lead->cost);
    }
    return part;
}

static bool is_slower(const Inquiry *q) {
    return q->triage.verdict == VERDICT_REGRESSION || (q->triage.verdict == VERDICT_INCONCLUSIVE && q->triage.low > 0);
}

// Without a slowdown from triage, the profiled forks may differ by chance alone: only code that is new counts.
static void keep_only_new_code(Inquiry *q) {
    for (guint i = q->causes->len; i-- > 0;) {
        const Lead *lead = &g_array_index(q->causes, Lead, i);
        bool plain = lead->cost.moved && lead->cost.amount > 0.02 * q->time.base && lead->cost.head > 1.75 * lead->cost.base;
        if (!lead->edit || !plain)
            g_array_remove_index(q->causes, i);
    }
}

static void add_benchmark_change(Inquiry *q, const CodeMethod *method) {
    const Symbol *edit = method ? symbols_of_method(q->symbols, method) : NULL;
    Lead lead = {.category = "benchmark_changed",
                 .edit = edit && edit->change ? edit : NULL,
                 .cost = {.amount = NAN, .margin = NAN},
                 .fix = "Land the change to the benchmark by itself, then compare again from there."};
    lead.what = lead.edit ? "is part of the benchmark and changed, so the sides are not comparable"
                          : "The benchmark itself changed, so the sides are not comparable";
    lead_add_evidence(&lead, "%s", q->incomparable);
    // New work in the benchmark's own methods is this change, and no cause of its own.
    for (guint i = q->causes->len; i-- > 0;) {
        const Lead *other = &g_array_index(q->causes, Lead, i);
        const CodeMethod *edited = other->edit ? other->edit->change : NULL;
        if (!edited || edited->is_benchmark || edited->is_fixture || edited == method)
            g_array_remove_index(q->causes, i);
    }
    if (!is_slower(q))
        g_array_append_val(q->concerns, lead);
    else if (explained_part(q) >= 0.5)
        g_array_append_val(q->causes, lead);
    else
        g_array_prepend_val(q->causes, lead);
}

static void find_causes(Inquiry *q, const CodeMethod *changed_benchmark) {
    bool bare = q->main && q->main->as_share && q->triage.verdict != VERDICT_NO_REGRESSION;
    if (q->triage.verdict != VERDICT_NO_REGRESSION && inquiry_reproduces(q))
        rules_find_causes(q);
    if (!is_slower(q) && !bare && !q->time.grew)
        keep_only_new_code(q);
    if (q->incomparable) {
        add_benchmark_change(q, changed_benchmark);
    } else if (q->main && (is_slower(q) || (bare && q->slowdown > 0)) && explained_part(q) < 0.3) {
        Lead rest = suspects_unexplained(q);
        g_array_prepend_val(q->causes, rest);
    }
}

static void add_notes(Inquiry *q) {
    Pool *pool = q->pool;
    const Ledger *main = q->main;
    if (q->code && code_identical(q->code))
        note(q, "The two builds are identical.");
    if (q->bytes.moved && fabs(q->bytes.amount) >= 16)
        note(q, phrase(pool, "Allocation went %s.", say_sides(q, q->bytes, "B/op")));
    if (!main)
        return;
    if (main->as_share)
        note(q, "With no score beside the profiles, costs are shares of the samples: one share falls when another grows.");
    else if (main->event == EVENT_CPU && !fork_is_calibrated(main->sheets[0].fork))
        note(q, "The sampling interval is not known, so a cost is a share of the samples times the time per operation; "
                "time off the CPU is spread over the methods that were on it.");
    if (is_slower(q) && MIN(main->base_count, main->count - main->base_count) < LEAST_FORKS)
        note(q, "Fewer than three forks a side were profiled, so the noise floor is rough.");
    if (is_slower(q) && !main->as_share && !inquiry_reproduces(q))
        note(q, phrase(pool, "The profiled forks changed by %s, against %s in triage, so no cause is named from them.",
                       phrase_change(pool, q->time.amount / q->time.base), phrase_change(pool, q->triage.slowdown)));
    const Ledger *wall = q->ledgers[EVENT_WALL];
    if (wall && wall != main)
        note(q, phrase(pool, "Idle threads are left out of the wall-clock profile; their time went %s.",
                       say_sides(q, ledger_growth(wall, wall->buckets[BUCKET_IDLE]), wall->unit)));
}

static bool has_cause(const Inquiry *q, const char *category) {
    for (guint i = 0; i < q->causes->len; i++)
        if (g_str_equal(g_array_index(q->causes, Lead, i).category, category))
            return true;
    return false;
}

// A fork whose profile was damaged counts as taken, so that the asking ends.
static guint taken(const Inquiry *q, Event event) {
    return MIN(side_count(q->base, event), side_count(q->head, event));
}

static Event event_wanted(const Inquiry *q) {
    if (taken(q, EVENT_CPU) == 0)
        return EVENT_CPU;
    if (!is_slower(q) || !q->main || q->incomparable)
        return EVENT_NONE;
    bool open = explained_part(q) < 0.6, reproduced = inquiry_reproduces(q);
    Selection locking = inquiry_select(q, NULL);
    locking.with = TRAIT_LOCK;
    bool locks = has_cause(q, "lock_contention") || (open && selection_growth(locking).grew);
    bool left_the_cpu = inquiry_on_cpu(q).amount < -0.15 && !has_cause(q, "other_threads");
    if (reproduced && taken(q, EVENT_WALL) == 0 && (open || left_the_cpu))
        return EVENT_WALL;
    if (reproduced && taken(q, EVENT_LOCK) == 0 && locks)
        return EVENT_LOCK;
    bool allocates = isnan(q->bytes.amount) ? open : q->bytes.grew && bytes_matter(q->bytes.amount, q->slowdown / 4);
    if (reproduced && taken(q, EVENT_ALLOC) == 0 && allocates && (open || has_cause(q, "allocation")))
        return EVENT_ALLOC;
    return open && !q->time.grew && taken(q, EVENT_CPU) < MOST_FORKS ? EVENT_CPU : EVENT_NONE;
}

static json_t *leads_to_json(const Inquiry *q, const GArray *leads, GPtrArray *named) {
    json_t *array = json_array();
    for (guint i = 0; i < leads->len; i++) {
        const Lead *lead = &g_array_index(leads, Lead, i);
        json_array_append_new(array, lead_to_json(q, lead, leads == q->causes));
        g_ptr_array_add(named, (void *)lead->edit);
        g_ptr_array_add(named, (void *)lead->hot);
    }
    return array;
}

static json_t *report_of(const Inquiry *q, const Costs *listed, const DiagnosisOptions *options) {
    const Benchmark *benchmark = q->head->benchmark ? q->head->benchmark : q->base->benchmark;
    json_t *report = benchmark ? benchmark_to_json(benchmark) : json_pack("{s:n, s:{}, s:n}", "name", "params", "mode");
    const Triage *triage = &q->triage;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    json_t *causes = leads_to_json(q, q->causes, named), *concerns = leads_to_json(q, q->concerns, named);
    bool adds_up = listed && listed->ledger == q->main && !q->main->as_share && is_slower(q);
    json_object_update_new(
        report, json_pack("{s:s, s:o, s:o, s:o, s:I, s:o, s:o, s:O, s:o, s:o, s:n}", "verdict",
                          verdict_name(triage->verdict), "reason", json_text(verdict_reason(q)), "slowdown",
                          json_figure(triage->slowdown), "interval",
                          isfinite(triage->low + triage->high) ? json_pack("[f, f]", triage->low, triage->high) : json_null(),
                          "pairs", (json_int_t)triage->pairs, "causes", causes, "concerns", concerns, "notes", q->notes,
                          "unexplained", json_figure(adds_up ? inquiry_rest(q) : NAN), "methods",
                          listed ? costs_to_json(listed, options->top, options->watch, named) : json_array(),
                          "cost_unit"));
    accounts_write_scores(q, report);
    if (listed)
        accounts_write_buckets(q, listed->ledger, report);
    return report;
}

// The ledger whose methods are listed: the one asked for, else the first that there is.
static const Ledger *ledger_to_list(const Inquiry *q, Event event) {
    const Ledger *ledger = event < EVENT_NONE ? q->ledgers[event] : NULL;
    for (Event other = 0; other < EVENT_NONE && !ledger; other++)
        ledger = q->ledgers[other];
    return ledger;
}

Diagnosis *diagnose(const Side *base, const Side *head, const CodeDiff *code, const DiagnosisOptions *options) {
    Triage triage = options->triage ? *options->triage : verdict_of_sides(base, head, &options->rule);
    const CodeMethod *changed_benchmark = NULL;
    g_autofree char *difference = comparable_difference(base, head, code, &changed_benchmark);
    if (triage.verdict == VERDICT_INCONCLUSIVE && !(triage.low > 0) && code && code_identical(code) && !difference)
        triage.verdict = VERDICT_NO_REGRESSION;
    g_autoptr(Inquiry) q = inquiry_new(base, head, code, triage, options->rule.threshold);
    q->incomparable = difference;
    find_causes(q, changed_benchmark);
    concerns_find(q);
    add_notes(q);

    const Ledger *ledger = ledger_to_list(q, options->event);
    g_autoptr(Costs) listed = ledger ? costs_new(ledger, q->symbols, options->root_at_project) : NULL;
    g_autoptr(Costs) of_main = q->main && code && ledger != q->main ? costs_new(q->main, q->symbols, false) : NULL;
    Diagnosis *diagnosis = g_new(Diagnosis, 1);
    *diagnosis = (Diagnosis){report_of(q, listed, options), event_wanted(q),
                             suspects_rank(q, ledger == q->main ? listed : of_main)};
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    if (!diagnosis)
        return;
    json_decref(diagnosis->report);
    json_decref(diagnosis->suspects);
    g_free(diagnosis);
}

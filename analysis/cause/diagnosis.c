#include "analysis/cause/diagnosis.h"

#include "analysis/cause/accounts.h"
#include "analysis/cause/comparable.h"
#include "analysis/cause/concerns.h"
#include "analysis/cause/rules.h"
#include "analysis/cause/suspects.h"
#include "analysis/cause/unexplained.h"
#include "analysis/cause/verdict.h"

#include <math.h>

enum { LEAST_FORKS = 3 }; // profiled for CPU, on each side

static void note(Dossier *d, const char *sentence) {
    json_array_append_new(d->notes, json_text(sentence));
}

// The part of the slowdown that the causes explain, by the kinder of the two measures.
static double explained_part(const Dossier *d) {
    double part = 0;
    for (guint i = 0; i < d->causes->len; i++) {
        const Lead *lead = &g_array_index(d->causes, Lead, i);
        if (lead->cost.amount > 0 && !g_str_equal(lead->category, "unexplained"))
            part += dossier_most_part(d, lead->cost);
    }
    return part;
}

static bool is_slower(const Dossier *d) {
    return d->triage.verdict == VERDICT_REGRESSION || (d->triage.verdict == VERDICT_INCONCLUSIVE && d->triage.low > 0);
}

// Without a slowdown from triage, the profiled forks may differ by chance alone: only code that is new counts.
static void keep_only_new_code(Dossier *d) {
    for (guint i = d->causes->len; i-- > 0;) {
        const Lead *lead = &g_array_index(d->causes, Lead, i);
        bool plain =
            lead->cost.moved && lead->cost.amount > 0.02 * d->time.base && lead->cost.head > 1.75 * lead->cost.base;
        if (!lead->edit || !plain)
            g_array_remove_index(d->causes, i);
    }
}

static void add_benchmark_change(Dossier *d, const CodeMethod *method) {
    const Symbol *edit = method ? symbols_of_method(d->symbols, method) : NULL;
    Lead lead = {.category = "benchmark_changed",
                 .edit = edit && edit->change ? edit : NULL,
                 .cost = {.amount = NAN, .margin = NAN},
                 .fix = "Land the change to the benchmark by itself, then compare again from there."};
    lead.what = lead.edit ? "is part of the benchmark and changed, so the sides are not comparable"
                          : "The benchmark itself changed, so the sides are not comparable";
    lead_add_evidence(&lead, "%s", d->incomparable);
    // New work in the benchmark's own methods is this change, and no cause of its own.
    for (guint i = d->causes->len; i-- > 0;) {
        const Lead *other = &g_array_index(d->causes, Lead, i);
        const CodeMethod *edited = other->edit ? other->edit->change : NULL;
        if (!edited || edited->is_benchmark || edited->is_fixture || edited == method)
            g_array_remove_index(d->causes, i);
    }
    if (!is_slower(d))
        g_array_append_val(d->concerns, lead);
    else if (explained_part(d) >= 0.5)
        g_array_append_val(d->causes, lead);
    else
        g_array_prepend_val(d->causes, lead);
}

static void find_causes(Dossier *d, const CodeMethod *changed_benchmark) {
    bool bare = d->main && d->main->as_share && d->triage.verdict != VERDICT_NO_REGRESSION;
    if (d->triage.verdict != VERDICT_NO_REGRESSION && dossier_reproduces(d))
        rules_find_causes(d);
    if (!is_slower(d) && !bare && !d->time.grew)
        keep_only_new_code(d);
    if (d->incomparable) {
        add_benchmark_change(d, changed_benchmark);
    } else if (d->main && (is_slower(d) || (bare && d->slowdown > 0)) && explained_part(d) < 0.3) {
        Lead rest = unexplained_lead(d);
        g_array_prepend_val(d->causes, rest);
    }
}

static void add_notes(Dossier *d) {
    Pool *pool = d->pool;
    const Ledger *main = d->main;
    if (d->code && code_identical(d->code))
        note(d, "The two builds are identical.");
    if (d->bytes.moved && fabs(d->bytes.amount) >= 16)
        note(d, phrase(pool, "Allocation went %s.", say_sides(d, d->bytes, "B/op")));
    if (!main)
        return;
    if (main->as_share)
        note(d,
             "With no score beside the profiles, costs are shares of the samples: one share falls when another grows.");
    else if (main->event == EVENT_CPU && !fork_is_calibrated(main->sheets[0].fork))
        note(d, "The sampling interval is not known, so a cost is a share of the samples times the time per operation; "
                "time off the CPU is spread over the methods that were on it.");
    if (is_slower(d) && MIN(main->base_count, main->count - main->base_count) < LEAST_FORKS)
        note(d, "Fewer than three forks a side were profiled, so the noise floor is rough.");
    if (is_slower(d) && !main->as_share && !dossier_reproduces(d))
        note(d, phrase(pool, "The profiled forks changed by %s, against %s in triage, so no cause is named from them.",
                       phrase_change(pool, d->time.amount / d->time.base), phrase_change(pool, d->triage.slowdown)));
    const Ledger *wall = d->ledgers[EVENT_WALL];
    if (wall && wall != main)
        note(d, phrase(pool, "Idle threads are left out of the wall-clock profile; their time went %s.",
                       say_sides(d, ledger_growth(wall, wall->buckets[BUCKET_IDLE]), wall->unit)));
}

static bool has_cause(const Dossier *d, const char *category) {
    for (guint i = 0; i < d->causes->len; i++)
        if (g_str_equal(g_array_index(d->causes, Lead, i).category, category))
            return true;
    return false;
}

// A fork whose profile was damaged counts as taken, so that the asking ends.
static guint taken(const Dossier *d, Event event) {
    return MIN(side_count(d->base, event), side_count(d->head, event));
}

static Event event_wanted(const Dossier *d) {
    if (taken(d, EVENT_CPU) == 0)
        return EVENT_CPU;
    if (!is_slower(d) || !d->main || d->incomparable)
        return EVENT_NONE;
    bool open = explained_part(d) < 0.6, reproduced = dossier_reproduces(d);
    Selection locking = dossier_select(d, NULL);
    locking.with = TRAIT_LOCK;
    bool locks = has_cause(d, "lock_contention") || (open && selection_growth(locking).grew);
    bool left_the_cpu = dossier_on_cpu(d).amount < LEFT_THE_CPU && !has_cause(d, "other_threads");
    if (reproduced && taken(d, EVENT_WALL) == 0 && (open || left_the_cpu))
        return EVENT_WALL;
    if (reproduced && taken(d, EVENT_LOCK) == 0 && locks)
        return EVENT_LOCK;
    bool allocates = isnan(d->bytes.amount) ? open : d->bytes.grew && bytes_matter(d->bytes.amount, d->slowdown / 4);
    if (reproduced && taken(d, EVENT_ALLOC) == 0 && allocates && (open || has_cause(d, "allocation")))
        return EVENT_ALLOC;
    return open && !d->time.grew && taken(d, EVENT_CPU) < DIAGNOSIS_MOST_FORKS ? EVENT_CPU : EVENT_NONE;
}

static json_t *leads_to_json(const Dossier *d, const GArray *leads, GPtrArray *named) {
    json_t *array = json_array();
    for (guint i = 0; i < leads->len; i++) {
        const Lead *lead = &g_array_index(leads, Lead, i);
        json_array_append_new(array, lead_to_json(d, lead, leads == d->causes));
        g_ptr_array_add(named, (void *)lead->edit);
        g_ptr_array_add(named, (void *)lead->hot);
    }
    return array;
}

static json_t *report_of(const Dossier *d, const Costs *listed, const DiagnosisOptions *options) {
    const Benchmark *benchmark = d->head->benchmark ? d->head->benchmark : d->base->benchmark;
    json_t *report = benchmark ? benchmark_to_json(benchmark) : json_pack("{s:n, s:{}, s:n}", "name", "params", "mode");
    const Triage *triage = &d->triage;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    json_t *causes = leads_to_json(d, d->causes, named), *concerns = leads_to_json(d, d->concerns, named);
    bool adds_up = listed && listed->ledger == d->main && !d->main->as_share && is_slower(d);
    json_object_update_new(
        report,
        json_pack("{s:s, s:o, s:o, s:o, s:I, s:o, s:o, s:O, s:o, s:o, s:n}", "verdict", verdict_name(triage->verdict),
                  "reason", json_text(verdict_reason(d)), "slowdown", json_figure(triage->slowdown), "interval",
                  isfinite(triage->low + triage->high) ? json_pack("[f, f]", triage->low, triage->high) : json_null(),
                  "pairs", (json_int_t)triage->pairs, "causes", causes, "concerns", concerns, "notes", d->notes,
                  "unexplained", json_figure(adds_up ? dossier_rest(d) : NAN), "methods",
                  listed ? costs_to_json(listed, options->top, options->watch, named) : json_array(), "cost_unit"));
    accounts_write_scores(d, report);
    if (listed)
        accounts_write_buckets(d, listed->ledger, report);
    return report;
}

// The ledger whose methods are listed: the one asked for, else the first that there is.
static const Ledger *ledger_to_list(const Dossier *d, Event event) {
    const Ledger *ledger = event < EVENT_NONE ? d->ledgers[event] : NULL;
    for (Event other = 0; other < EVENT_NONE && !ledger; other++)
        ledger = d->ledgers[other];
    return ledger;
}

Diagnosis *diagnose(const Side *base, const Side *head, const CodeDiff *code, const DiagnosisOptions *options) {
    Triage triage = options->triage ? *options->triage : verdict_of_sides(base, head, &options->rule);
    const CodeMethod *changed_benchmark = NULL;
    g_autofree char *difference = comparable_difference(base, head, code, &changed_benchmark);
    if (triage.verdict == VERDICT_INCONCLUSIVE && !(triage.low > 0) && code && code_identical(code) && !difference)
        triage.verdict = VERDICT_NO_REGRESSION;
    g_autoptr(Dossier) d = dossier_new(base, head, code, triage, options->rule.threshold);
    d->incomparable = difference;
    find_causes(d, changed_benchmark);
    concerns_find(d);
    add_notes(d);

    const Ledger *ledger = ledger_to_list(d, options->event);
    g_autoptr(Costs) listed = ledger ? costs_new(ledger, d->symbols, options->root_at_project) : NULL;
    g_autoptr(Costs) of_main = d->main && code && ledger != d->main ? costs_new(d->main, d->symbols, false) : NULL;
    Diagnosis *diagnosis = g_new(Diagnosis, 1);
    *diagnosis = (Diagnosis){report_of(d, listed, options), event_wanted(d),
                             suspects_rank(d, ledger == d->main ? listed : of_main)};
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    if (!diagnosis)
        return;
    json_decref(diagnosis->report);
    json_decref(diagnosis->suspects);
    g_free(diagnosis);
}

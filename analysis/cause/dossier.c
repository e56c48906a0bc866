#include "analysis/cause/dossier.h"

#include "analysis/stats/student.h"

#include <math.h>
#include <string.h>

static void lead_clear(void *lead) {
    json_decref(((Lead *)lead)->evidence);
}

static GArray *leads_new(void) {
    GArray *leads = g_array_new(FALSE, FALSE, sizeof(Lead));
    g_array_set_clear_func(leads, lead_clear);
    return leads;
}

static Moments allocation_of(const Side *side) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < side->forks->len; i++) {
        const JmhResult *result = ((const Fork *)side->forks->pdata[i])->result;
        double bytes = result ? jmh_result_allocation(result) : NAN;
        if (isfinite(bytes))
            g_array_append_val(values, bytes);
    }
    return moments_of((const double *)(void *)values->data, values->len);
}

static Growth allocation_growth(const Side *base, const Side *head) {
    const double smallest_object = 16, lone_fork_flip = 48; // escape analysis succeeds in some forks only
    Moments b = allocation_of(base), h = allocation_of(head);
    Growth growth = {.base = b.mean, .head = h.mean, .amount = h.mean - b.mean, .of_triage = NAN};
    growth.margin = b.count < 2 || h.count < 2 ? lone_fork_flip
                                               : student_quantile(0.975, (double)(b.count + h.count - 2)) *
                                                     sqrt(b.variance / (double)b.count + h.variance / (double)h.count);
    growth.moved = fabs(growth.amount) > growth.margin;
    growth.grew = growth.moved && round(growth.amount) >= smallest_object;
    return growth;
}

// Work on another thread moves the score only if the benchmark waits for it. If the benchmark's own threads are busy,
// or their work explains the slowdown, it is background work.
static bool waits_for_others(const Dossier *d) {
    const Ledger *ledger = d->main;
    if (ledger->as_share || ledger->event != EVENT_CPU || !fork_is_calibrated(ledger->sheets[0].fork))
        return true;
    Growth own = ledger_growth(ledger, ledger->buckets[BUCKET_MEASURED]);
    Growth others = ledger_growth(ledger, ledger->buckets[BUCKET_OTHER_THREADS]);
    return own.head < 0.85 * d->time.head && own.amount < 0.7 * d->time.amount && others.head > 0;
}

// Bare profiles have no score, so the shares that clearly grew stand for the slowdown.
static double all_that_grew(const Dossier *d) {
    const GPtrArray *accounts = d->charges[d->main->event]->accounts;
    double sum = 0;
    for (guint i = 0; i < accounts->len; i++) {
        Growth growth = selection_growth(dossier_select(d, ((const Account *)accounts->pdata[i])->owner));
        if (growth.amount <= 0)
            break;
        sum += growth.grew && growth.amount > 0.005 ? growth.amount : 0;
    }
    return sum;
}

Dossier *dossier_new(const Side *base, const Side *head, const CodeDiff *code, Triage triage, double threshold) {
    Dossier *d = g_new(Dossier, 1);
    *d = (Dossier){.base = base,
                   .head = head,
                   .code = code,
                   .triage = triage,
                   .threshold = threshold,
                   .symbols = symbols_new(code),
                   .slowdown = NAN,
                   .bytes = allocation_growth(base, head),
                   .causes = leads_new(),
                   .concerns = leads_new(),
                   .notes = json_array(),
                   .pool = g_string_chunk_new(4096)};
    for (Event event = 0; event < EVENT_NONE; event++)
        d->ledgers[event] = ledger_new(base, head, event, d->symbols, &triage);
    d->main = d->ledgers[EVENT_CPU] ? d->ledgers[EVENT_CPU] : d->ledgers[EVENT_WALL];
    if (d->main) {
        d->time = ledger_measured_growth(d->main, d->main->time);
        d->waits_for_others = waits_for_others(d);
    }
    for (Event event = 0; event < EVENT_NONE; event++) {
        bool others = d->waits_for_others || event == EVENT_ALLOC;
        if (d->ledgers[event])
            d->charges[event] =
                charges_new(d->ledgers[event], others ? BUCKETS_KEPT : BUCKET_BIT(BUCKET_MEASURED), code);
    }
    if (d->main)
        d->slowdown = d->main->as_share ? all_that_grew(d) : d->time.amount;
    return d;
}

void dossier_free(Dossier *d) {
    for (Event event = 0; event < EVENT_NONE; event++) {
        charges_free(d->charges[event]);
        ledger_free(d->ledgers[event]);
    }
    symbols_free(d->symbols);
    g_array_unref(d->causes);
    g_array_unref(d->concerns);
    json_decref(d->notes);
    g_string_chunk_free(d->pool);
    g_free(d);
}

Selection dossier_select(const Dossier *d, const Symbol *owner) {
    return (Selection){.charges = d->charges[d->main->event], .owner = owner};
}

double dossier_least_part(const Dossier *d, Growth cost) {
    return fmin(cost.amount / d->slowdown, cost.of_triage);
}

double dossier_most_part(const Dossier *d, Growth cost) {
    return fmax(cost.amount / d->slowdown, cost.of_triage);
}

double dossier_rest(const Dossier *d) {
    double rest = d->slowdown;
    for (guint i = 0; i < d->causes->len; i++) {
        const Lead *lead = &g_array_index(d->causes, Lead, i);
        if (isfinite(lead->cost.amount) && !g_str_equal(lead->category, "unexplained"))
            rest -= lead->cost.amount;
    }
    return rest;
}

Growth dossier_on_cpu(const Dossier *d) {
    const Ledger *cpu = d->ledgers[EVENT_CPU];
    if (!cpu || cpu->as_share || !fork_is_calibrated(cpu->sheets[0].fork))
        return (Growth){.base = NAN, .head = NAN, .amount = NAN, .margin = NAN, .of_triage = NAN};
    g_autofree double *shares = ledger_row(cpu);
    for (guint i = 0; i < cpu->count; i++)
        shares[i] = cpu->buckets[BUCKET_MEASURED][i] / cpu->time[i];
    return ledger_measured_growth(cpu, shares);
}

bool dossier_reproduces(const Dossier *d) {
    if (!d->main || d->main->as_share)
        return d->slowdown > 0;
    return d->slowdown > 0 && d->slowdown / d->time.base >= fmin(d->threshold, d->triage.slowdown / 4);
}

const char *say_method(const Dossier *d, const Symbol *symbol) {
    return symbol ? phrase_method(d->pool, symbol->name) : "the benchmark";
}

const char *say_sides(const Dossier *d, Growth growth, const char *unit) {
    return phrase(d->pool, "from %s to %s", phrase_amount(d->pool, growth.base, unit),
                  phrase_amount(d->pool, growth.head, unit));
}

const char *say_amount(const Dossier *d, double amount, const char *unit) {
    return phrase(d->pool, "%s%s%s", amount > 0 ? "+" : "", phrase_amount(d->pool, amount, unit),
                  g_str_equal(unit, "share") ? " of the samples" : "");
}

void lead_add_evidence(Lead *lead, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (!lead->evidence)
        lead->evidence = json_array();
    json_array_append_new(lead->evidence, json_text(text));
}

// "`Buf.putInt` (Buf.java:41) grew from 81 to 351 bytes and is no longer inlined: +310 ns/op, 93% of the slowdown."
static const char *summary_of(const Dossier *d, const Lead *lead, const CodePlace *place, double share) {
    const char *text = lead->what;
    if (lead->edit && place->file)
        text = phrase(d->pool, "%s (%s) %s", say_method(d, lead->edit), phrase_place(d->pool, place->file, place->line),
                      text);
    if (d->main && lead->cost.amount > 0)
        text = phrase(d->pool, "%s: %s", text, say_amount(d, lead->cost.amount, d->main->unit));
    if (isfinite(share))
        text = phrase(d->pool, "%s, %s of the slowdown", text, phrase_percent(d->pool, share));
    return phrase(d->pool, "%s.", text);
}

json_t *lead_to_json(const Dossier *d, const Lead *lead, bool is_cause) {
    const CodeMethod *method = lead->edit ? lead->edit->change : NULL;
    const CodePlace nowhere = {0}, *place = !method ? &nowhere : lead->place ? lead->place : &method->place;
    bool scored = is_cause && d->main && !d->main->as_share && lead->cost.amount > 0 && d->slowdown > 0;
    double share = scored ? fmin(1, lead->cost.amount / d->slowdown) : NAN;
    return json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "category", lead->category, "summary",
        json_text(summary_of(d, lead, place, share)), "method", json_text(method ? method->name : NULL), "hot_method",
        json_text(lead->hot ? lead->hot->name : NULL), "file", json_text(place->file), "line",
        place->line ? json_integer(place->line) : json_null(), "commit", json_text(place->commit), "hunk",
        json_text(place->hunk), "dependency", code_dependency_to_json(method ? method->dependency : NULL), "share",
        json_figure(share), "cost", json_figure(lead->cost.amount), "interval", growth_interval(lead->cost), "evidence",
        lead->evidence ? json_incref(lead->evidence) : json_array(), "fix", json_text(lead->fix));
}

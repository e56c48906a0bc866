#include "analysis/cause/inquiry.h"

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
static bool waits_for_others(const Inquiry *q) {
    const Ledger *ledger = q->main;
    if (ledger->as_share || ledger->event != EVENT_CPU || !fork_is_calibrated(ledger->sheets[0].fork))
        return true;
    Growth own = ledger_growth(ledger, ledger->buckets[BUCKET_MEASURED]);
    Growth others = ledger_growth(ledger, ledger->buckets[BUCKET_OTHER_THREADS]);
    return own.head < 0.85 * q->time.head && own.amount < 0.7 * q->time.amount && others.head > 0;
}

// Bare profiles have no score, so the shares that clearly grew stand for the slowdown.
static double all_that_grew(const Inquiry *q) {
    const GPtrArray *accounts = q->charges[q->main->event]->accounts;
    double sum = 0;
    for (guint i = 0; i < accounts->len; i++) {
        Growth growth = selection_growth(inquiry_select(q, ((const Account *)accounts->pdata[i])->owner));
        if (growth.amount <= 0)
            break;
        sum += growth.grew && growth.amount > 0.005 ? growth.amount : 0;
    }
    return sum;
}

Inquiry *inquiry_new(const Side *base, const Side *head, const CodeDiff *code, Triage triage, double threshold) {
    Inquiry *q = g_new(Inquiry, 1);
    *q = (Inquiry){.base = base,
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
        q->ledgers[event] = ledger_new(base, head, event, q->symbols, &triage);
    q->main = q->ledgers[EVENT_CPU] ? q->ledgers[EVENT_CPU] : q->ledgers[EVENT_WALL];
    if (q->main) {
        q->time = ledger_measured_growth(q->main, q->main->time);
        q->waits_for_others = waits_for_others(q);
    }
    for (Event event = 0; event < EVENT_NONE; event++) {
        bool others = q->waits_for_others || event == EVENT_ALLOC;
        if (q->ledgers[event])
            q->charges[event] = charges_new(q->ledgers[event], others ? BUCKETS_KEPT : BUCKET_BIT(BUCKET_MEASURED), code);
    }
    if (q->main)
        q->slowdown = q->main->as_share ? all_that_grew(q) : q->time.amount;
    return q;
}

void inquiry_free(Inquiry *q) {
    for (Event event = 0; event < EVENT_NONE; event++) {
        charges_free(q->charges[event]);
        ledger_free(q->ledgers[event]);
    }
    symbols_free(q->symbols);
    g_array_unref(q->causes);
    g_array_unref(q->concerns);
    json_decref(q->notes);
    g_string_chunk_free(q->pool);
    g_free(q);
}

Selection inquiry_select(const Inquiry *q, const Symbol *owner) {
    return (Selection){.charges = q->charges[q->main->event], .owner = owner};
}

double inquiry_least_part(const Inquiry *q, Growth cost) {
    return fmin(cost.amount / q->slowdown, cost.of_triage);
}

double inquiry_most_part(const Inquiry *q, Growth cost) {
    return fmax(cost.amount / q->slowdown, cost.of_triage);
}

double inquiry_rest(const Inquiry *q) {
    double rest = q->slowdown;
    for (guint i = 0; i < q->causes->len; i++) {
        const Lead *lead = &g_array_index(q->causes, Lead, i);
        if (isfinite(lead->cost.amount) && !g_str_equal(lead->category, "unexplained"))
            rest -= lead->cost.amount;
    }
    return rest;
}

Growth inquiry_on_cpu(const Inquiry *q) {
    const Ledger *cpu = q->ledgers[EVENT_CPU];
    if (!cpu || cpu->as_share || !fork_is_calibrated(cpu->sheets[0].fork))
        return (Growth){.base = NAN, .head = NAN, .amount = NAN, .margin = NAN, .of_triage = NAN};
    g_autofree double *shares = ledger_row(cpu);
    for (guint i = 0; i < cpu->count; i++)
        shares[i] = cpu->buckets[BUCKET_MEASURED][i] / cpu->time[i];
    return ledger_measured_growth(cpu, shares);
}

bool inquiry_reproduces(const Inquiry *q) {
    if (!q->main || q->main->as_share)
        return q->slowdown > 0;
    return q->slowdown > 0 && q->slowdown / q->time.base >= fmin(q->threshold, q->triage.slowdown / 4);
}

const char *say_method(const Inquiry *q, const Symbol *symbol) {
    return symbol ? phrase_method(q->pool, symbol->name) : "the benchmark";
}

const char *say_sides(const Inquiry *q, Growth growth, const char *unit) {
    return phrase(q->pool, "from %s to %s", phrase_amount(q->pool, growth.base, unit),
                  phrase_amount(q->pool, growth.head, unit));
}

const char *say_amount(const Inquiry *q, double amount, const char *unit) {
    return phrase(q->pool, "%s%s%s", amount > 0 ? "+" : "", phrase_amount(q->pool, amount, unit),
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
static const char *summary_of(const Inquiry *q, const Lead *lead, const CodePlace *place, double share) {
    const char *text = lead->what;
    if (lead->edit) {
        const char *slash = strrchr(place->file, '/'), *file = slash ? slash + 1 : place->file;
        text = phrase(q->pool, "%s (%s%s) %s", say_method(q, lead->edit), file,
                      place->line ? phrase(q->pool, ":%u", place->line) : "", text);
    }
    if (q->main && lead->cost.amount > 0)
        text = phrase(q->pool, "%s: %s", text, say_amount(q, lead->cost.amount, q->main->unit));
    if (isfinite(share))
        text = phrase(q->pool, "%s, %s of the slowdown", text, phrase_percent(q->pool, share));
    return phrase(q->pool, "%s.", text);
}

static json_t *dependency_to_json(const CodeDependency *dependency) {
    if (!dependency)
        return json_null();
    return json_pack("{s:o, s:o, s:o}", "name", json_text(dependency->name), "base", json_text(dependency->base), "head",
                     json_text(dependency->head));
}

json_t *lead_to_json(const Inquiry *q, const Lead *lead, bool is_cause) {
    const CodeMethod *method = lead->edit ? lead->edit->change : NULL;
    const CodePlace nowhere = {0}, *place = !method ? &nowhere : lead->place ? lead->place : &method->place;
    bool scored = is_cause && q->main && !q->main->as_share && lead->cost.amount > 0 && q->slowdown > 0;
    double share = scored ? fmin(1, lead->cost.amount / q->slowdown) : NAN;
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "category",
                     lead->category, "summary", json_text(summary_of(q, lead, place, share)), "method",
                     json_text(method ? method->name : NULL), "hot_method",
                     json_text(lead->hot ? lead->hot->name : NULL), "file", json_text(place->file), "line",
                     place->line ? json_integer(place->line) : json_null(), "commit", json_text(place->commit), "hunk",
                     json_text(place->hunk), "dependency", dependency_to_json(method ? method->dependency : NULL),
                     "share", json_figure(share), "cost", json_figure(lead->cost.amount), "interval",
                     growth_interval(lead->cost), "evidence",
                     lead->evidence ? json_incref(lead->evidence) : json_array(), "fix", json_text(lead->fix));
}

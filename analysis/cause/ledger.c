#include "analysis/cause/ledger.h"

#include "analysis/stats/student.h"

#include <math.h>

// A method's cost differs between identical forks by far more than its sample count suggests. With one fork that
// spread cannot be seen, so it is assumed; with several it is never believed to be nothing.
static const double LONE_FORK_SPREAD = 0.08, LEAST_SPREAD = 0.01, LONE_FORK_QUANTILE = 3;

double *ledger_row(const Ledger *ledger) {
    return g_new0(double, ledger->count);
}

void ledger_add(const Ledger *ledger, double *sum, const double *row, double factor) {
    for (guint i = 0; i < ledger->count; i++)
        sum[i] += factor * row[i];
}

static void fill_sheet(Ledger *ledger, guint index, const Fork *fork, Symbols *symbols) {
    const Profile *profile = fork->profile;
    double price = fork_sample_cost(fork, ledger->as_share);
    ledger->sheets[index] = (Sheet){fork, symbols_of_profile(symbols, profile, index < ledger->base_count), price,
                                    price * profile_samples(profile, BUCKETS_KEPT)};
    ledger->time[index] = fork_thread_time(fork);
    for (guint i = 0; i < profile->stacks->len; i++)
        ledger->buckets[profile_stack(profile, i)->bucket][index] += price * profile_stack(profile, i)->count;
}

Ledger *ledger_new(const Side *base, const Side *head, Event event, Symbols *symbols, const Triage *triage) {
    const char *unit = sides_cost_unit(base, head, event);
    if (!unit)
        return NULL;
    g_autoptr(GPtrArray) forks = side_profiled(base, event);
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){.event = event, .unit = unit, .as_share = g_str_equal(unit, "share"), .base_count = forks->len};
    g_ptr_array_extend_and_steal(forks, side_profiled(head, event));
    ledger->count = forks->len;
    ledger->quantile = forks->len > 3 ? student_quantile(0.975, forks->len - 2) : LONE_FORK_QUANTILE;
    bool slower = triage->low > 0 && !ledger->as_share && (event == EVENT_CPU || event == EVENT_WALL);
    ledger->least = slower ? triage->low : 0;
    ledger->likely = slower ? triage->slowdown : NAN;
    ledger->sheets = g_new(Sheet, forks->len);
    ledger->time = ledger_row(ledger);
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        ledger->buckets[bucket] = ledger_row(ledger);
    for (guint i = 0; i < forks->len; i++)
        fill_sheet(ledger, i, forks->pdata[i], symbols);
    return ledger;
}

void ledger_free(Ledger *ledger) {
    if (!ledger)
        return;
    for (guint i = 0; i < ledger->count; i++)
        g_free(ledger->sheets[i].symbols);
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        g_free(ledger->buckets[bucket]);
    g_free(ledger->time);
    g_free(ledger->sheets);
    g_free(ledger);
}

double ledger_mean(const Ledger *ledger, const double *row, bool of_head) {
    guint first = of_head ? ledger->base_count : 0, end = of_head ? ledger->count : ledger->base_count;
    double sum = 0;
    for (guint i = first; i < end; i++)
        sum += row[i];
    return sum / (end - first);
}

typedef enum { READ_MEASURED, READ_COST, READ_SHARE } Reading;

typedef struct {
    double mean, variance; // the variance is that of the mean
} Estimate;

static Estimate estimate(const Ledger *ledger, const double *row, bool of_head, Reading reading) {
    guint first = of_head ? ledger->base_count : 0, end = of_head ? ledger->count : ledger->base_count;
    double count = end - first, sum = 0, squares = 0, counting = 0;
    for (guint i = first; i < end; i++) {
        const Sheet *sheet = &ledger->sheets[i];
        double scale = reading == READ_SHARE && sheet->kept > 0 ? 1 / sheet->kept : 1;
        double value = row[i] * scale, step = sheet->price * scale;
        sum += value;
        squares += value * value;
        // Poisson's variance. A share is binomial: one that is everything cannot vary by counting.
        if (reading != READ_MEASURED)
            counting += fabs(value) * step * (reading == READ_SHARE ? fabs(1 - value) : 1) / count;
    }
    double mean = sum / count;
    if (count == 1)
        return (Estimate){mean, counting + pow(LONE_FORK_SPREAD * mean, 2)};
    double seen = (squares - sum * mean) / (count - 1);
    return (Estimate){mean, fmax(seen, fmax(counting, pow(LEAST_SPREAD * mean, 2))) / count};
}

static Growth compare(const Ledger *ledger, const double *row, Reading reading) {
    Estimate base = estimate(ledger, row, false, reading), head = estimate(ledger, row, true, reading);
    Growth growth = {.base = base.mean, .head = head.mean, .amount = head.mean - base.mean, .of_triage = NAN};
    growth.margin = ledger->quantile * sqrt(base.variance + head.variance);
    growth.moved = fabs(growth.amount) > growth.margin;
    growth.grew = growth.amount > growth.margin;
    return growth;
}

Growth ledger_measured_growth(const Ledger *ledger, const double *row) {
    return compare(ledger, row, READ_MEASURED);
}

Growth ledger_growth(const Ledger *ledger, const double *row) {
    Growth growth = compare(ledger, row, READ_COST), share = compare(ledger, row, READ_SHARE);
    growth.of_triage = (share.head * (1 + ledger->likely) - share.base) / ledger->likely;
    // Shares are much steadier than scores, and triage has more forks to say how far the score moved.
    bool by_share = share.head * (1 + ledger->least) - share.base > share.margin;
    growth.grew = (growth.grew || (by_share && growth.amount > 0)) && !(growth.of_triage <= 0);
    return growth;
}

json_t *growth_sides(Growth growth) {
    return json_pack("{s:o, s:o}", "base", json_figure(growth.base), "head", json_figure(growth.head));
}

json_t *growth_interval(Growth growth) {
    if (!isfinite(growth.amount + growth.margin))
        return json_null();
    return json_pack("[f, f]", growth.amount - growth.margin, growth.amount + growth.margin);
}

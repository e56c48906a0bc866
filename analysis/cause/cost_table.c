#include "analysis/cause/cost_table.h"

#include "analysis/stats/student.h"

#include <math.h>

// A method's cost differs between identical forks by far more than its sample count suggests. With one fork that
// spread cannot be seen, so it is assumed; with several it is never believed to be nothing.
static const double LONE_FORK_SPREAD = 0.08, LEAST_SPREAD = 0.01, LONE_FORK_QUANTILE = 3;

double *cost_table_row(const CostTable *table) {
    return g_new0(double, table->count);
}

void cost_table_add(const CostTable *table, double *sum, const double *row, double factor) {
    for (guint i = 0; i < table->count; i++)
        sum[i] += factor * row[i];
}

static void fill_fork(CostTable *table, guint index, const Fork *fork, Symbols *symbols) {
    const Profile *profile = fork->profile;
    double price = fork_sample_cost(fork, g_str_equal(table->unit, "share"));
    table->forks[index] = (ForkCosts){fork, symbols_of_profile(symbols, profile, index < table->base_count), price,
                                      price * profile_samples(profile, BUCKETS_KEPT)};
    table->time[index] = fork_thread_time(fork);
    for (guint i = 0; i < profile->stacks->len; i++)
        table->buckets[profile_stack(profile, i)->bucket][index] += price * profile_stack(profile, i)->count;
}

CostTable *cost_table_new(const Side *base, const Side *head, Event event, Symbols *symbols, const Triage *triage) {
    const char *unit = sides_cost_unit(base, head, event);
    if (!unit)
        return NULL;
    g_autoptr(GPtrArray) forks = side_profiled(base, event);
    CostTable *table = g_new(CostTable, 1);
    *table =
        (CostTable){.event = event, .unit = unit, .as_share = !g_str_has_suffix(unit, "/op"), .base_count = forks->len};
    g_ptr_array_extend_and_steal(forks, side_profiled(head, event));
    table->count = forks->len;
    table->quantile = forks->len > 3 ? student_quantile(0.975, forks->len - 2) : LONE_FORK_QUANTILE;
    bool slower = triage->low > 0 && !table->as_share && (event == EVENT_CPU || event == EVENT_WALL) &&
                  !benchmark_is_scenario(head->benchmark); // whose score is no sum of costs
    table->least = slower ? triage->low : 0;
    table->likely = slower ? triage->slowdown : NAN;
    table->forks = g_new(ForkCosts, forks->len);
    table->time = cost_table_row(table);
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        table->buckets[bucket] = cost_table_row(table);
    for (guint i = 0; i < forks->len; i++)
        fill_fork(table, i, forks->pdata[i], symbols);
    return table;
}

void cost_table_free(CostTable *table) {
    if (!table)
        return;
    for (guint i = 0; i < table->count; i++)
        g_free(table->forks[i].symbols);
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        g_free(table->buckets[bucket]);
    g_free(table->time);
    g_free(table->forks);
    g_free(table);
}

double cost_table_mean(const CostTable *table, const double *row, bool of_head) {
    guint first = of_head ? table->base_count : 0, end = of_head ? table->count : table->base_count;
    double sum = 0;
    for (guint i = first; i < end; i++)
        sum += row[i];
    return sum / (end - first);
}

typedef enum { READ_MEASURED, READ_COST, READ_SHARE } Reading;

typedef struct {
    double mean, variance; // the variance is that of the mean
} Estimate;

static Estimate estimate(const CostTable *table, const double *row, bool of_head, Reading reading) {
    guint first = of_head ? table->base_count : 0, end = of_head ? table->count : table->base_count;
    double count = end - first, sum = 0, squares = 0, counting = 0;
    for (guint i = first; i < end; i++) {
        const ForkCosts *priced = &table->forks[i];
        double scale = reading == READ_SHARE && priced->kept > 0 ? 1 / priced->kept : 1;
        double value = row[i] * scale, step = priced->price * scale * fmax(priced->fork->profile->measure.period, 1);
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

static Growth compare(const CostTable *table, const double *row, Reading reading) {
    Estimate base = estimate(table, row, false, reading), head = estimate(table, row, true, reading);
    Growth growth = {.base = base.mean, .head = head.mean, .amount = head.mean - base.mean, .of_triage = NAN};
    growth.margin = table->quantile * sqrt(base.variance + head.variance);
    growth.moved = fabs(growth.amount) > growth.margin;
    growth.grew = growth.amount > growth.margin;
    return growth;
}

Growth cost_table_measured_growth(const CostTable *table, const double *row) {
    return compare(table, row, READ_MEASURED);
}

Growth cost_table_growth(const CostTable *table, const double *row) {
    Growth growth = compare(table, row, READ_COST), share = compare(table, row, READ_SHARE);
    growth.of_triage = (share.head * (1 + table->likely) - share.base) / table->likely;
    // Shares are much steadier than scores, and triage has more forks to say how far the score moved.
    bool by_share = share.head * (1 + table->least) - share.base > share.margin;
    growth.grew = (growth.grew || (by_share && growth.amount > 0)) && !(growth.of_triage <= 0);
    return growth;
}

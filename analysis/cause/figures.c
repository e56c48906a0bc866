#include "analysis/cause/figures.h"

#include <math.h>

// The geometric mean, as triage takes it, of the forks with that event, in the given unit.
static double mean_score(const Side *side, Event event, const char *unit) {
    double logs = 0, count = 0;
    for (guint i = 0; unit && i < side->forks->len; i++) {
        const Fork *fork = side->forks->pdata[i];
        if (fork->event == event && isfinite(fork_time(fork))) {
            logs += log(fork_time(fork));
            count++;
        }
    }
    if (count == 0)
        return NAN;
    double time = exp(logs / count), one = jmh_ns_per_op(1, unit);
    return jmh_ns_per_op(2, unit) < one ? one / time : time / one;
}

static Sides scores_of(const Comparison *c, Event event, const char *unit) {
    return (Sides){mean_score(c->base, event, unit), mean_score(c->head, event, unit)};
}

static void add_forks(GArray *scores, const Side *side, Arm arm) {
    for (guint i = 0; i < side->forks->len; i++) {
        const Fork *fork = side->forks->pdata[i];
        ForkScore score = {arm,
                           fork->event,
                           fork->score,
                           fork_time(fork),
                           json_get_flag(fork->record, "disturbed"),
                           json_incref(fork->record)};
        g_array_append_val(scores, score);
    }
}

void figures_set_scores(const Comparison *c, Diagnosis *diagnosis) {
    const JmhResult *result = side_result(c->head) ? side_result(c->head) : side_result(c->base);
    diagnosis->unit = diagnosis_keep(diagnosis, result ? result->unit : NULL);
    diagnosis->score = scores_of(c, EVENT_NONE, diagnosis->unit);
    diagnosis->forks = g_array_new(FALSE, FALSE, sizeof(ForkScore));
    add_forks(diagnosis->forks, c->base, ARM_BASE);
    add_forks(diagnosis->forks, c->head, ARM_HEAD);
    const CostTable *main = c->main;
    if (!main)
        return;
    diagnosis->profiled.forks[ARM_BASE] = main->base_count;
    diagnosis->profiled.forks[ARM_HEAD] = main->count - main->base_count;
    diagnosis->profiled.score = scores_of(c, main->event, diagnosis->unit);
    Sides score = diagnosis->profiled.score;
    diagnosis->profiled.slowdown =
        benchmark_is_scenario(diagnosis->benchmark)
            ? jmh_ns_per_op(score.head, diagnosis->unit) / jmh_ns_per_op(score.base, diagnosis->unit) - 1
            : c->time.amount / c->time.base;
}

static void count_samples(const CostTable *table, Diagnosis *diagnosis) {
    Sides *all = &diagnosis->all_samples, *kept = &diagnosis->kept_samples;
    for (guint i = 0; i < table->count; i++) {
        const Profile *profile = table->forks[i].fork->profile;
        double period = fmax(profile->measure.period, 1);
        *(i < table->base_count ? &all->base : &all->head) += profile->total / period;
        *(i < table->base_count ? &kept->base : &kept->head) += profile_samples(profile, BUCKETS_KEPT) / period;
    }
}

static void add_bucket(GArray *buckets, const char *name, Growth growth, bool scored) {
    BucketCost bucket = {name, growth_sides(growth), growth.margin, scored};
    g_array_append_val(buckets, bucket);
}

// The scored buckets, with the time that no sample stands for, add up to each side's time for an operation.
void figures_set_buckets(const Comparison *c, const CostTable *table, Diagnosis *diagnosis) {
    bool timed =
        g_str_equal(table->unit, "ns/op") && table->event != EVENT_LOCK && !benchmark_is_scenario(diagnosis->benchmark);
    Buckets scored = BUCKET_BIT(BUCKET_MEASURED);
    if (table->event == EVENT_CPU) // by the wall clock, the benchmark's own threads show the wait for these
        scored |= BUCKET_BIT(BUCKET_GC) | (c->waits_for_others ? BUCKET_BIT(BUCKET_OTHER_THREADS) : 0);
    GArray *buckets = diagnosis->buckets;
    g_autofree double *unsampled = cost_table_row(table);
    cost_table_add(table, unsampled, table->time, 1);
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        bool counts = timed && (scored & BUCKET_BIT(bucket));
        add_bucket(buckets, bucket_name(bucket), cost_table_growth(table, table->buckets[bucket]), counts);
        cost_table_add(table, unsampled, table->buckets[bucket], counts ? -1 : 0);
    }
    if (timed)
        add_bucket(buckets, "unsampled", cost_table_measured_growth(table, unsampled), true);
    diagnosis->cost_unit = table->unit;
    count_samples(table, diagnosis);
}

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

static json_t *scores_of(const Comparison *c, Event event, const char *unit) {
    return growth_sides((Growth){.base = mean_score(c->base, event, unit), .head = mean_score(c->head, event, unit)});
}

static void add_forks(json_t *forks, const Side *side, const char *name) {
    for (guint i = 0; i < side->forks->len; i++) {
        const Fork *fork = side->forks->pdata[i];
        json_array_append_new(forks,
                              json_pack("{s:s, s:s, s:o, s:o, s:b, s:O?}", "side", name, "kind",
                                        fork->event == EVENT_NONE ? "triage" : event_name(fork->event), "score",
                                        json_figure(fork->score), "ns_per_op", json_figure(fork_time(fork)),
                                        "disturbed", json_get_flag(fork->record, "disturbed"), "record", fork->record));
    }
}

void figures_write_scores(const Comparison *c, json_t *report) {
    const JmhResult *result = side_result(c->head) ? side_result(c->head) : side_result(c->base);
    const char *unit = result ? result->unit : NULL;
    json_t *forks = json_array();
    add_forks(forks, c->base, "base");
    add_forks(forks, c->head, "head");
    json_object_set_new(report, "unit", json_text(unit));
    json_object_set_new(report, "score", scores_of(c, EVENT_NONE, unit));
    json_object_set_new(report, "forks", forks);
    const CostTable *main = c->main;
    if (main)
        json_object_set_new(report, "profiled",
                            json_pack("{s:{s:i, s:i}, s:o, s:o}", "forks", "base", main->base_count, "head",
                                      main->count - main->base_count, "score", scores_of(c, main->event, unit),
                                      "slowdown", json_figure(c->time.amount / c->time.base)));
}

static json_t *samples_of(const CostTable *table, guint first, guint end) {
    double before = 0, after = 0;
    for (guint i = first; i < end; i++) {
        before += table->forks[i].fork->profile->total;
        after += profile_samples(table->forks[i].fork->profile, BUCKETS_KEPT);
    }
    return json_pack("{s:o, s:o}", "before", json_figure(before), "after", json_figure(after));
}

static void add_bucket(json_t *buckets, const char *name, Growth growth, bool scored) {
    json_t *bucket = json_pack("{s:s, s:o, s:b}", "name", name, "interval", growth_interval(growth), "scored", scored);
    json_object_update_new(bucket, growth_sides(growth));
    json_array_append_new(buckets, bucket);
}

// The scored buckets, with the time that no sample stands for, add up to each side's time for an operation.
void figures_write_buckets(const Comparison *c, const CostTable *table, json_t *report) {
    bool timed = g_str_equal(table->unit, "ns/op") && table->event != EVENT_LOCK;
    Buckets scored = BUCKET_BIT(BUCKET_MEASURED);
    if (table->event == EVENT_CPU) // by the wall clock, the benchmark's own threads show the wait for these
        scored |= BUCKET_BIT(BUCKET_GC) | (c->waits_for_others ? BUCKET_BIT(BUCKET_OTHER_THREADS) : 0);
    json_t *buckets = json_array();
    g_autofree double *unsampled = cost_table_row(table);
    cost_table_add(table, unsampled, table->time, 1);
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        bool counts = timed && (scored & BUCKET_BIT(bucket));
        add_bucket(buckets, bucket_name(bucket), cost_table_growth(table, table->buckets[bucket]), counts);
        cost_table_add(table, unsampled, table->buckets[bucket], counts ? -1 : 0);
    }
    if (timed)
        add_bucket(buckets, "unsampled", cost_table_measured_growth(table, unsampled), true);
    json_object_set_new(report, "cost_unit", json_string(table->unit));
    json_object_set_new(report, "buckets", buckets);
    json_object_set_new(report, "samples",
                        json_pack("{s:o, s:o}", "base", samples_of(table, 0, table->base_count), "head",
                                  samples_of(table, table->base_count, table->count)));
}

#include "analysis/cause/side.h"

#include <math.h>

void fork_free(Fork *fork) {
    json_decref(fork->record);
    profile_free(fork->profile);
    g_free(fork);
}

static int threads_of(const JmhResult *result) {
    return MAX(result->threads, 1);
}

bool fork_is_of_scenario(const Fork *fork) {
    return fork->result && benchmark_is_scenario(fork->result->benchmark);
}

double fork_request_rate(const Fork *fork) {
    return fork->result ? jmh_result_secondary(fork->result, SCENARIO_REQUEST_RATE) : NAN;
}

double fork_thread_time(const Fork *fork) {
    if (!fork->result)
        return NAN;
    if (fork_is_of_scenario(fork))
        return fork->profile ? fork_sample_cost(fork, false) * profile_samples(fork->profile, BUCKETS_KEPT) : NAN;
    bool throughput = g_str_has_prefix(fork->result->unit, "ops/");
    return jmh_ns_per_op(fork->score, fork->result->unit) * exp(fork->correction) *
           (throughput ? threads_of(fork->result) : 1);
}

// The nanoseconds that all the benchmark's threads together spent measuring; NaN if the result does not say.
static double thread_nanoseconds(const Fork *fork) {
    const JmhResult *result = fork->result;
    double iterations = (double)result->samples;
    if (result->forks->len)
        iterations = ((const JmhFork *)result->forks->pdata[0])->iterations->len;
    double time = fork_thread_time(fork) / exp(fork->correction);
    // An iteration ends only between operations, which matters when these are long.
    double each = ceil(result->iteration_seconds * 1e9 / time) * time;
    if (result->benchmark->mode == JMH_MODE_SINGLE_SHOT)
        each = time;
    return iterations * each > 0 ? iterations * each * threads_of(result) : NAN;
}

// Whether counts are bytes or samples does not matter to a share of a known total.
static double allocation_cost(const Fork *fork) {
    double own = jmh_result_allocation(fork->result);
    return (isnan(own) && fork->allocation > 0 ? fork->allocation : own) / fmax(fork->profile->total, 1);
}

static double calibrated_cost(const Fork *fork) {
    return fork_thread_time(fork) * fork->interval / thread_nanoseconds(fork);
}

bool fork_is_calibrated(const Fork *fork) {
    return fork_is_of_scenario(fork) || (fork->result && isfinite(calibrated_cost(fork)));
}

static double time_cost(const Fork *fork) {
    double calibrated = calibrated_cost(fork);
    if (fork->event == EVENT_LOCK)
        return calibrated;
    // A thread is always somewhere by the wall clock, and never on a CPU for more than all of its time.
    double whole = fork_thread_time(fork) / profile_samples(fork->profile, BUCKET_BIT(BUCKET_MEASURED));
    if (isfinite(whole) && (fork->event == EVENT_WALL || whole < calibrated))
        return whole;
    return isfinite(calibrated) ? calibrated : fork_thread_time(fork) / profile_samples(fork->profile, BUCKETS_KEPT);
}

static double absolute_cost(const Fork *fork) {
    const Measure *measure = &fork->profile->measure;
    if (!fork->result)
        return measure->period > 0 ? 1 / (measure->seconds > 0 ? measure->seconds : 1) : NAN;
    if (fork_is_of_scenario(fork))
        return jmh_result_secondary(fork->result, SCENARIO_SAMPLE_COST);
    return fork->event == EVENT_ALLOC ? allocation_cost(fork) : time_cost(fork);
}

double fork_sample_cost(const Fork *fork, bool as_share) {
    double cost = as_share ? NAN : absolute_cost(fork);
    if (isfinite(cost))
        return cost;
    double kept = profile_samples(fork->profile, BUCKETS_KEPT);
    if (kept > 0)
        return 1 / kept;
    return fork->profile->total > 0 ? 1 / fork->profile->total : 0;
}

Side *side_new(const Benchmark *benchmark) {
    Side *side = g_new0(Side, 1);
    side->benchmark = benchmark ? benchmark_copy(benchmark) : NULL;
    side->forks = g_ptr_array_new_with_free_func((GDestroyNotify)fork_free);
    return side;
}

void side_free(Side *side) {
    if (!side)
        return;
    g_clear_pointer(&side->benchmark, benchmark_free);
    g_ptr_array_unref(side->forks);
    json_decref(side->jvm);
    g_free(side);
}

void side_correct(Side *side, const HostEffect *effect) {
    for (guint i = 0; i < side->forks->len; i++) {
        Fork *fork = side->forks->pdata[i];
        fork->correction = log(host_effect_factor(effect, json_get_figure(fork->record, "speed")));
    }
}

void side_share_allocation(Side *side) {
    double sum = 0, count = 0;
    for (guint i = 0; i < side->forks->len; i++) {
        const JmhResult *result = ((const Fork *)side->forks->pdata[i])->result;
        if (result && isfinite(jmh_result_allocation(result))) {
            sum += jmh_result_allocation(result);
            count++;
        }
    }
    for (guint i = 0; count > 0 && i < side->forks->len; i++)
        ((Fork *)side->forks->pdata[i])->allocation = sum / count;
}

GPtrArray *side_profiled(const Side *side, Event event) {
    GPtrArray *forks = g_ptr_array_new();
    for (guint i = 0; i < side->forks->len; i++) {
        Fork *fork = side->forks->pdata[i];
        if (fork->profile && fork->event == event)
            g_ptr_array_add(forks, fork);
    }
    return forks;
}

// Profiles that say what their counts are compare for each second that they took, or as they are if they are states.
static const char *unit_without_score(const Profile *profile) {
    const Measure *measure = &profile->measure;
    g_autofree char *unit = g_strconcat(measure_symbol(measure), measure->seconds > 0 ? "/s" : "", NULL);
    return measure->period > 0 ? g_intern_string(unit) : "share";
}

static const char *unit_of(const Fork *fork) {
    if (!fork->result)
        return unit_without_score(fork->profile);
    return !isfinite(absolute_cost(fork)) ? "share" : fork->event == EVENT_ALLOC ? "B/op" : "ns/op";
}

const char *sides_cost_unit(const Side *base, const Side *head, Event event) {
    g_autoptr(GPtrArray) forks = side_profiled(base, event);
    g_autoptr(GPtrArray) of_head = side_profiled(head, event);
    if (forks->len == 0 || of_head->len == 0)
        return NULL;
    g_ptr_array_extend(forks, of_head, NULL, NULL);
    const Fork *first = forks->pdata[0];
    const char *unit = unit_of(first), *kind = first->profile->measure.event;
    for (guint i = 1; i < forks->len; i++) {
        const Fork *fork = forks->pdata[i];
        if (kind && fork->profile->measure.event && !g_str_equal(kind, fork->profile->measure.event))
            return NULL; // such as the live heap and allocations, which both stand under EVENT_ALLOC
        unit = g_str_equal(unit, unit_of(fork)) ? unit : "share";
    }
    return unit;
}

double fork_time(const Fork *fork) {
    bool scored = fork->result && !fork->result->coarse;
    return scored ? jmh_ns_per_op(fork->score, fork->result->unit) * exp(fork->correction) : NAN;
}

guint side_count(const Side *side, Event event) {
    guint count = 0;
    for (guint i = 0; i < side->forks->len; i++)
        count += ((const Fork *)side->forks->pdata[i])->event == event;
    return count;
}

const JmhResult *side_result(const Side *side) {
    const JmhResult *first = NULL;
    for (guint i = 0; i < side->forks->len; i++) {
        const Fork *fork = side->forks->pdata[i];
        if (fork->result && fork->event == EVENT_NONE)
            return fork->result;
        first = first ? first : fork->result;
    }
    return first;
}

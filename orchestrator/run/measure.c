#include "orchestrator/run/measure.h"

#include "analysis/stats/proof.h"
#include "analysis/text/quantity.h"
#include "orchestrator/run/choose.h"
#include "orchestrator/run/coverage.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/prove.h"
#include "orchestrator/run/timing.h"
#include "remote/error.h"

#include <math.h>

static void skip_identical(Run *run, json_t *chosen) {
    run_remark(run, "warning",
               "The two builds are identical, so nothing was measured. If the benchmarks read files outside their "
               "jars, give --always-measure.");
    size_t i;
    json_t *entry;
    json_array_foreach(chosen, i, entry)
        if (json_get_text(entry, "folder"))
            json_object_update_new(entry, json_pack("{s:n, s:s}", "folder", "reason",
                                                    "The builds are identical, so a difference can only be noise."));
}

static bool give_up_on(Run *run, Item *item, const GError *problem, GError **err) {
    item->failed = true;
    progress_say("giving up on %s", item->label);
    if (!run->failure)
        run->failure = g_error_copy(problem);
    return run_record(run, "failure",
                      json_pack("{s:s, s:o}", "benchmark", item->place, "message", json_text(problem->message)), err);
}

// Options that the JVM refuses may be one benchmark's own, so they end the run only if no other is left.
static bool describe_jvms(Run *run, GError **err) {
    guint refused = 0;
    for (guint i = 0; i < run->items->len; i++) {
        g_autoptr(GError) problem = NULL;
        if (item_describe_jvms(run, run->items->pdata[i], &problem))
            continue;
        if (!g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_JVM) || ++refused == run->items->len) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (!give_up_on(run, run->items->pdata[i], problem, err))
            return false;
    }
    return true;
}

bool measure_choose(Run *run, GError **err) {
    const GPtrArray *cases = run->builds[ARM_HEAD].cases;
    g_autoptr(json_t) all = choose_benchmarks(run, run->builds[ARM_BASE].cases, cases, err);
    if (!all)
        return false;
    g_autoptr(json_t) chosen = choose_shard(run, all, cases);
    coverage_review(run, cases);
    if (run->stored->code && code_identical(run->stored->code) && !run->options->always_measure)
        skip_identical(run, chosen);
    if (!run_record(run, "benchmarks", json_pack("{s:O}", "benchmarks", chosen), err))
        return false;
    run->items = g_ptr_array_new_with_free_func((GDestroyNotify)item_free);
    size_t i;
    const json_t *entry;
    json_array_foreach(chosen, i, entry) {
        Item *item = json_get_text(entry, "folder") ? item_open(run, entry, err) : NULL;
        if (item)
            g_ptr_array_add(run->items, item);
        else if (json_get_text(entry, "folder"))
            return false;
    }
    return describe_jvms(run, err);
}

// If every open question is settled at its next look.
static double least_seconds_left(const Run *run) {
    double seconds = 0;
    for (guint i = 0; i < run->items->len; i++) {
        const Item *item = run->items->pdata[i];
        Standing standing = item_standing(run, item);
        int triaged = (int)(standing.triage_forks[0] + standing.triage_forks[1]);
        int profiled = (int)(standing.profile_forks[0] + standing.profile_forks[1]);
        bool explains = standing.triage.final && schedule_explains(&standing);
        int scoring =
            standing.triage.final ? 0 : MAX(timing_least_forks(run->config).scoring - triaged, 2 - triaged % 2);
        if (explains && run_proves(run) && !item->proved && standing.triage.verdict == VERDICT_REGRESSION)
            scoring += 3 * PROOF_MIN_ROUNDS;
        int profiles = MAX(2 * (explains ? run->config->profile.forks : 1) - profiled, 0);
        if (!item->failed)
            seconds += scoring * item_fork_seconds(run, item, false) + profiles * item_fork_seconds(run, item, true);
    }
    return seconds;
}

static char *describe_estimate(Triage triage) {
    if (isnan(triage.slowdown))
        return g_strdup("no estimate yet");
    if (isnan(triage.low))
        return g_strdup_printf("%+.1f%%", 100 * triage.slowdown);
    return g_strdup_printf("%+.1f%% (%+.1f%% to %+.1f%%)", 100 * triage.slowdown, 100 * triage.low, 100 * triage.high);
}

static bool take_fork(Run *run, Item *item, Arm side, Event event, GError **err) {
    Series *series = event == EVENT_NONE ? &item->triage[side] : &item->profiles[event][side];
    g_autofree char *estimate = describe_estimate(item_standing(run, item).triage);
    g_autofree char *left = duration_format(ceil(least_seconds_left(run)));
    progress_status("%s%s %s, %s fork %zu: %s; at least %s left", series->kind, event == EVENT_NONE ? "" : " profile",
                    item->label, arm_name(side), series_count(series) + 1, estimate, left);
    ForkWish wish = {&run->builds[side], item->cases[side], .event = event, .scoring = event == EVENT_NONE};
    if (item_fork(run, item, &wish, series, err))
        return true;
    if (!strstr((*err)->message, item->label))
        g_prefix_error(err, "%s on %s: ", item->label, arm_name(side));
    return false;
}

static bool triage(Run *run, Item *item, Arm side, GError **err) {
    if (!take_fork(run, item, side, EVENT_NONE, err))
        return false;
    Triage now = item_standing(run, item).triage;
    g_autofree char *estimate = describe_estimate(now);
    if (now.final)
        progress_say("%s: %s, %s after %zu pairs", item->label, verdict_name(now.verdict), estimate, now.pairs);
    return true;
}

static bool is_always_taken(const Config *config, Event event) {
    return g_ptr_array_find_with_equal_func(config->profile.events, event_name(event), g_str_equal, NULL);
}

// An event whose profiles are begun or always wanted, and not complete.
static Event unfinished_event(const Run *run, const Item *item) {
    for (Event event = 0; event < EVENT_NONE; event++) {
        size_t base = series_count(&item->profiles[event][ARM_BASE]);
        size_t head = series_count(&item->profiles[event][ARM_HEAD]);
        bool due = base + head > 0 || is_always_taken(run->config, event);
        if (due && !item->abandoned[event] && (base != head || base < (size_t)timing_profile_forks(run->config, event)))
            return event;
    }
    return EVENT_NONE;
}

static bool wanted_event(const Run *run, const Item *item, Event *event, GError **err) {
    g_autoptr(Analysis) analysis = stored_analyse(run->stored, item->place, err);
    if (!analysis)
        return false;
    *event = analysis->benchmarks->len ? ((Analysed *)analysis->benchmarks->pdata[0])->diagnosis->wanted : EVENT_NONE;
    if (*event != EVENT_NONE && (item->abandoned[*event] || series_count(&item->profiles[*event][ARM_BASE]) >=
                                                                (*event == EVENT_CPU ? DIAGNOSIS_MOST_FORKS : 1)))
        *event = EVENT_NONE;
    return true;
}

static bool deepen(Run *run, Item *item, GError **err) {
    Event event = unfinished_event(run, item);
    if (event == EVENT_NONE && !wanted_event(run, item, &event, err))
        return false;
    if (event == EVENT_NONE) {
        item->diagnosed = true;
        return run_record(run, "diagnosed", json_pack("{s:s}", "benchmark", item->place), err);
    }
    size_t forks[] = {series_count(&item->profiles[event][ARM_BASE]), series_count(&item->profiles[event][ARM_HEAD])};
    g_autoptr(GError) problem = NULL;
    if (take_fork(run, item, schedule_arm(forks, 2), event, &problem))
        return true;
    if (!item_error_is_local(problem)) {
        g_propagate_error(err, g_steal_pointer(&problem));
        return false;
    }
    item->abandoned[event] = true; // the diagnosis can do without
    run_remark(run, "note", "A %s profile could not be taken: %s", event_name(event), problem->message);
    return true;
}

static bool do_job(Run *run, ScheduledJob job, GError **err) {
    Item *item = run->items->pdata[job.benchmark];
    switch (job.kind) {
    case JOB_TRIAGE:
        return triage(run, item, job.arm, err);
    case JOB_PROFILE:
        return take_fork(run, item, job.arm, EVENT_CPU, err);
    case JOB_DIAGNOSE:
        return deepen(run, item, err);
    default:
        return prove_all(run, item, err);
    }
}

static ScheduledJob next_job(const Run *run) {
    g_autofree Standing *standings = g_new(Standing, run->items->len);
    for (guint i = 0; i < run->items->len; i++)
        standings[i] = item_standing(run, run->items->pdata[i]);
    const CodeDiff *code = run->stored->code;
    ScheduleRule rule = {run->config->profile.forks, code && code_methods(code)->len > 0, run_proves(run)};
    return schedule_next(&rule, standings, run->items->len);
}

bool measure_all(Run *run, GError **err) {
    for (ScheduledJob job; (job = next_job(run)).kind != JOB_NONE;) {
        g_autoptr(GError) problem = NULL;
        if (do_job(run, job, &problem))
            continue;
        if (!run_has_time(run, 0, err)) // a signal also ends the fork, which is then not to blame
            return false;
        if (!item_error_is_local(problem)) {
            g_propagate_error(err, g_steal_pointer(&problem));
            return false;
        }
        if (!give_up_on(run, run->items->pdata[job.benchmark], problem, err))
            return false;
    }
    if (run->failure)
        g_propagate_error(err, g_error_copy(run->failure));
    return !run->failure;
}

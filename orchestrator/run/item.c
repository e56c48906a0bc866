#include "orchestrator/run/item.h"

#include "analysis/error.h"
#include "orchestrator/files.h"
#include "orchestrator/run/timing.h"
#include "remote/error.h"

#include <math.h>

static const double JVM_START_SECONDS = 0.5;

bool item_set_aside(const Run *run, Series *series, size_t from, GError **err) {
    g_autofree char *folder =
        g_strdup_printf("%s/set-aside/%.0f%s", run->folder, run->started * 1000, series->folder + strlen(run->folder));
    return series_set_aside(series, from, folder, err);
}

// Drops the series whole if they are unfinished and one is another host's; else only what follows a damaged fork.
static bool tidy(Run *run, const Item *item, Series *series, size_t count, bool finished, GError **err) {
    bool foreign = false;
    for (size_t i = 0; i < count; i++)
        foreign |= !finished && series_is_foreign(&series[i], workspace_facts(run->workspace)->identity);
    for (size_t i = 0; i < count; i++)
        if (!item_set_aside(run, &series[i], foreign ? 0 : series_count(&series[i]), err))
            return false;
    if (foreign)
        run_remark(run, "note", "Unfinished forks of %s from an earlier host were set aside, and measured again.",
                   item->label);
    return true;
}

Item *item_open(Run *run, const json_t *entry, GError **err) {
    Item *item = g_new0(Item, 1);
    item->benchmark = benchmark_from_json(entry);
    item->label = benchmark_label(item->benchmark);
    item->place = g_strdup(json_get_text(entry, "folder"));
    item->flagged = json_get_figure(entry, "flagged_slowdown");
    item->improved_elsewhere = json_get_flag(entry, "improved_elsewhere");
    item->diagnosed = journal_last_of(journal_entries(run->journal), "diagnosed", item->place) != NULL;
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        item->cases[side] = benchlist_find(run->builds[side].cases, item->benchmark);
        item->triage[side] = stored_series(run->stored, item->place, side, "triage");
        for (Event event = 0; event < EVENT_NONE; event++)
            item->profiles[event][side] = stored_series(run->stored, item->place, side, event_name(event));
    }
    Standing standing = item_standing(run, item);
    bool looked = !schedule_explains(&standing) && standing.profile_forks[ARM_BASE] && standing.profile_forks[ARM_HEAD];
    if (tidy(run, item, item->triage, 2, standing.triage.final, err) &&
        tidy(run, item, (Series *)item->profiles, (size_t)2 * EVENT_NONE, item->diagnosed || looked, err))
        return item;
    item_free(item);
    return NULL;
}

void item_free(Item *item) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        series_clear(&item->triage[side]);
        for (Event event = 0; event < EVENT_NONE; event++)
            series_clear(&item->profiles[event][side]);
    }
    benchmark_free(item->benchmark);
    g_free(item->label);
    g_free(item->place);
    g_free(item);
}

bool item_describe_jvms(Run *run, const Item *item, GError **err) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        g_autofree char *path = g_build_filename(item->triage[side].folder, "jvm.json", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(json_t) jvm = workspace_describe_jvm(run->workspace, item->cases[side], err);
        if (!jvm || !file_write_json(path, jvm, err)) {
            g_prefix_error(err, "%s on %s: ", item->label, arm_name(side));
            return false;
        }
    }
    return true;
}

Standing item_standing(const Run *run, const Item *item) {
    const Series *cpu = item->profiles[EVENT_CPU];
    return (Standing){
        .triage = series_triage(&run->config->triage.rule, item->triage),
        .triage_forks = {series_count(&item->triage[ARM_BASE]), series_count(&item->triage[ARM_HEAD])},
        .profile_forks = {series_count(&cpu[ARM_BASE]), series_count(&cpu[ARM_HEAD])},
        .flagged = item->flagged,
        .improved_elsewhere = item->improved_elsewhere,
        .failed = item->failed,
        .diagnosed = item->diagnosed,
        .proved = item->proved,
    };
}

double item_fork_seconds(const Run *run, const Item *item, bool profiled) {
    if (item->last_seconds[profiled] > 0)
        return item->last_seconds[profiled];
    return JVM_START_SECONDS + timing_of(run->config, item->benchmark->name, item->cases[ARM_HEAD], !profiled).seconds;
}

// Head's timing holds for every arm: a fork that runs for longer than its rival is no fair sample.
static ForkPhase like_head(ForkPhase chosen, JmhPhase own, JmhPhase head) {
    if (chosen.seconds > 0 || (own.iterations == head.iterations && own.seconds == head.seconds))
        return chosen;
    return (ForkPhase){head.iterations, head.seconds > 0 ? head.seconds : 1}; // a single shot ignores its time
}

bool item_fork(Run *run, Item *item, const ForkWish *wish, Series *series, GError **err) {
    const Config *config = run->config;
    const Suite *suite = config_suite_of(config, item->benchmark->name);
    const BenchCase *head = item->cases[ARM_HEAD];
    ForkTiming timing = timing_of(config, item->benchmark->name, head, wish->scoring);
    g_autofree char *folder = series_fork(series, series_count(series));
    ForkSpec fork = {
        .tree = wish->build->tree,
        .class_path = wish->class_path,
        .bench = wish->bench,
        .benchmark = item->benchmark,
        .warmup = like_head(timing.warmup, wish->bench->warmup, head->warmup),
        .measurement = like_head(timing.measurement, wish->bench->measurement, head->measurement),
        .threads = suite ? suite->threads : 0,
        .jvm_args = wish->jvm_args,
        .event = event_name(wish->event),
        .interval = (gint64)(config->profile.interval * 1e9),
        .gc = wish->event == EVENT_CPU,
        .heap_dump = config->java.heap_dump,
        .deadline = config->limits.fork,
        .folder = folder,
    };
    double began = clock_now();
    if (!run_has_time(run, item_fork_seconds(run, item, !wish->scoring), err) || !folder_make(series->folder, err) ||
        !workspace_fork(run->workspace, &fork, err) || !series_extend(series, err))
        return false;
    item->last_seconds[!wish->scoring] = clock_now() - began;
    return true;
}

bool item_error_is_local(const GError *error) {
    static const RemoteError LOCAL[] = {REMOTE_ERROR_FORK,  REMOTE_ERROR_HUNG, REMOTE_ERROR_PROFILER,
                                        REMOTE_ERROR_BUILD, REMOTE_ERROR_JAR,  REMOTE_ERROR_UNSAFE};
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++)
        if (g_error_matches(error, REMOTE_ERROR, (int)LOCAL[i]))
            return true;
    return error->domain == ANALYSIS_ERROR;
}

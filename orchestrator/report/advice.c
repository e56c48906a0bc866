#include "orchestrator/report/advice.h"

#include "analysis/text/quantity.h"
#include "orchestrator/store/course.h"
#include "orchestrator/store/history.h"
#include "orchestrator/store/series.h"

#include <math.h>

// A step is worth a remark when it takes this long, and this much of the run.
static const double SLOW_SECONDS = 120, SLOW_SHARE = 0.2;

struct Advisor {
    const RunStore *store;
    Report *report;
    GHashTable *matched; // the configuration's own strings that some frame holds
    bool profiled;
};

Advisor *advisor_new(const RunStore *store, Report *report) {
    Advisor *advisor = g_new(Advisor, 1);
    *advisor = (Advisor){store, report, g_hash_table_new(NULL, NULL), false};
    return advisor;
}

void advisor_free(Advisor *advisor) {
    g_hash_table_unref(advisor->matched);
    g_free(advisor);
}

G_GNUC_PRINTF(2, 3) static void propose(Advisor *advisor, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *sentence = g_strdup_vprintf(format, args);
    va_end(args);
    report_add_sentence(advisor->report, advisor->report->advice, sentence);
}

static void look_for(Advisor *advisor, const GPtrArray *patterns, const Profile *profile) {
    for (guint i = 0; i < patterns->len; i++) {
        g_autofree char *dotted = g_strdelimit(g_strdup(patterns->pdata[i]), "/", '.');
        for (guint n = 0; n < profile->names->len && !g_hash_table_contains(advisor->matched, patterns->pdata[i]); n++)
            if (strstr(g_array_index(profile->names, FrameName, n).text, dotted))
                g_hash_table_add(advisor->matched, patterns->pdata[i]);
    }
}

static void look_at_frames(Advisor *advisor, const Side *side) {
    for (guint i = 0; i < side->forks->len; i++) {
        const Profile *profile = ((const Fork *)side->forks->pdata[i])->profile;
        if (!profile)
            continue;
        advisor->profiled = true;
        look_for(advisor, advisor->store->config->profile.background, profile);
        look_for(advisor, advisor->store->config->profile.watch, profile);
    }
}

static bool fork_unsettled(const Series *series, size_t index, double *drift) {
    g_autoptr(GPtrArray) results = series_read_log(series, index);
    const JmhResult *result = results ? results->pdata[0] : NULL;
    return result && result->forks->len > 0 && jmh_fork_unsettled(result->forks->pdata[0], result->unit, drift);
}

static void look_at_warmups(Advisor *advisor, const Row *row) {
    size_t forks = 0, unsettled = 0;
    double drifts = 0;
    for (int kind = 0; kind < 4; kind++) {
        g_auto(Series) series = store_series(advisor->store, row->folder, kind % 2, kind < 2 ? "triage" : "cpu");
        for (size_t i = 0; i < series_count(&series); i++, forks++) {
            double drift = 0;
            if (fork_unsettled(&series, i, &drift)) {
                unsettled++;
                drifts += drift;
            }
        }
    }
    bool is_short = 2 * unsettled > forks;
    int doublings = store_course(advisor->store, row->folder).doublings + is_short;
    if (doublings == 0)
        return;
    const char *name = row->benchmark->name, *tier = row->tier;
    Iterations warmup = config_timing_of(advisor->store->config, name).warmup;
    g_autofree char *length = duration_format(warmup.seconds);
    const Tier *own = config_tier_of(advisor->store->config, name);
    bool excepted = own && (own->timing.warmup.count != warmup.count || own->timing.warmup.seconds != warmup.seconds);
    g_autofree char *edit =
        tier && warmup.seconds > 0
            ? g_strdup_printf("`warmup: %dx%s` in `tiers.%s%s`", MAX(warmup.count << doublings, 1), length, tier,
                              excepted ? ".except" : "")
            : g_strdup_printf("%d times its `@Warmup`, or a tier with such a `warmup`", 1 << doublings);
    if (is_short)
        propose(advisor,
                "`%s` was still getting faster after its warm-up in %zu of %zu forks, by %.0f%% on "
                "average. Proposed: %s.",
                name, unsettled, forks, 100 * drifts / (double)unsettled, edit);
    else
        propose(advisor,
                "`%s` needed a longer warm-up than it asks for, so its usual scores are of code that is not "
                "yet warm. Proposed: %s.",
                name, edit);
}

void advise_on_benchmark(Advisor *advisor, const Row *row, const Analysed *analysed) {
    look_at_frames(advisor, analysed->base);
    look_at_frames(advisor, analysed->head);
    look_at_warmups(advisor, row);
}

static void report_unmatched(Advisor *advisor, const char *key, const GPtrArray *patterns) {
    for (guint i = 0; advisor->profiled && i < patterns->len; i++)
        if (!g_hash_table_contains(advisor->matched, patterns->pdata[i]))
            propose(advisor,
                    "`%s` is in no frame of this run's profiles. Proposed: if the code no "
                    "longer has it, remove it from `profile.%s`.",
                    (const char *)patterns->pdata[i], key);
}

static const char *remedy_for(const Config *config, const char *step, bool rented) {
    if (g_strcmp0(step, "sync") == 0)
        return "large files out of the repository and under `data`, or a host that keeps earlier commits";
    if (g_strcmp0(step, "connect") == 0 && !rented)
        return "another `target`, if this one is often taken by other runs";
    if (g_strcmp0(step, "build") == 0)
        return "a `build` that makes only the benchmark module, without tests";
    if (g_strcmp0(step, "load") == 0)
        return config->preload.match && !config->preload.parallel
                   ? "`preload: {parallel: true}`, if the host has the memory for both sides"
                   : "--keep, or a host of your own as `target`, where loaded data is reused";
    if (g_strcmp0(step, "rent") == 0 || g_strcmp0(step, "connect") == 0)
        return "another order of `hetzner.locations`, or a `hetzner.image` that already has the JDK";
    return NULL;
}

void advise_on_run(Advisor *advisor) {
    const Config *config = advisor->store->config;
    const RunFacts *run = &advisor->report->run;
    if (!run->shards) { // another shard may have sampled them
        report_unmatched(advisor, "background", config->profile.background);
        report_unmatched(advisor, "watch", config->profile.watch);
    }
    g_autoptr(GPtrArray) retries = store_remarks(advisor->store, REMARK_RETRY);
    if (retries->len > 0)
        propose(advisor,
                "Retries: %u; the last was \"%s\". Proposed: nothing, unless it recurs; then another `target` or order "
                "of `hetzner.locations`.",
                retries->len, (const char *)retries->pdata[retries->len - 1]);
    for (guint i = 0; i < run->steps->len; i++) {
        StepTime step = g_array_index(run->steps, StepTime, i);
        double share = step.seconds / run->seconds;
        const char *remedy = remedy_for(config, step.name, run->cost.currency);
        g_autofree char *time = duration_format(step.seconds);
        if (remedy && step.seconds >= SLOW_SECONDS && share >= SLOW_SHARE)
            propose(advisor, "The step `%s` took %s, %.0f%% of the run. Proposed: %s.", step.name, time, 100 * share,
                    remedy);
    }
}

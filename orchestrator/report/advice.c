#include "orchestrator/report/advice.h"

#include "analysis/text/quantity.h"
#include "orchestrator/input.h"
#include "orchestrator/store/journal.h"

#include <math.h>

// A step is worth a remark when it takes this long, and this much of the run.
static const double SLOW_SECONDS = 120, SLOW_SHARE = 0.2;

struct Review {
    const Stored *stored;
    json_t *sentences;
    GHashTable *matched; // the configuration's own strings that some frame holds
    bool profiled;
};

Review *review_new(const Stored *stored, json_t *sentences) {
    Review *review = g_new(Review, 1);
    *review = (Review){stored, sentences, g_hash_table_new(NULL, NULL), false};
    return review;
}

void review_free(Review *review) {
    g_hash_table_unref(review->matched);
    g_free(review);
}

static void look_for(Review *review, const GPtrArray *patterns, const Profile *profile) {
    for (guint i = 0; i < patterns->len; i++) {
        g_autofree char *dotted = g_strdelimit(g_strdup(patterns->pdata[i]), "/", '.');
        for (guint n = 0; n < profile->names->len && !g_hash_table_contains(review->matched, patterns->pdata[i]); n++)
            if (strstr(g_array_index(profile->names, FrameName, n).text, dotted))
                g_hash_table_add(review->matched, patterns->pdata[i]);
    }
}

static void look_at_frames(Review *review, const Side *side) {
    for (guint i = 0; i < side->forks->len; i++) {
        const Profile *profile = ((const Fork *)side->forks->pdata[i])->profile;
        if (!profile)
            continue;
        review->profiled = true;
        look_for(review, review->stored->config->profile.background, profile);
        look_for(review, review->stored->config->profile.watch, profile);
    }
}

// Only the console log has the warm-up iterations.
static bool fork_unsettled(const char *folder, double *drift) {
    g_autofree char *path = g_build_filename(folder, "fork.log.zst", NULL);
    g_autoptr(GPtrArray) results = input_load_results(path, NULL);
    const JmhResult *result = results ? results->pdata[0] : NULL;
    return result && result->forks->len > 0 && jmh_fork_unsettled(result->forks->pdata[0], result->unit, drift);
}

static void look_at_warmups(Review *review, const json_t *benchmark) {
    size_t forks = 0, unsettled = 0;
    double drifts = 0;
    for (int kind = 0; kind < 4; kind++) {
        g_auto(Series) series =
            stored_series(review->stored, json_get_text(benchmark, "folder"), kind % 2, kind < 2 ? "triage" : "cpu");
        for (size_t i = 0; i < series_count(&series); i++, forks++) {
            g_autofree char *folder = series_fork(&series, i);
            double drift = 0;
            if (fork_unsettled(folder, &drift)) {
                unsettled++;
                drifts += drift;
            }
        }
    }
    if (2 * unsettled <= forks)
        return;
    const char *name = json_get_text(benchmark, "name"), *tier = json_get_text(benchmark, "tier");
    Iterations warmup = config_timing_of(review->stored->config, name).warmup;
    g_autofree char *length = duration_format(warmup.seconds);
    const Tier *own = config_tier_of(review->stored->config, name);
    bool excepted = own && (own->timing.warmup.count != warmup.count || own->timing.warmup.seconds != warmup.seconds);
    g_autofree char *edit = tier && warmup.seconds > 0
                                ? g_strdup_printf("`warmup: %dx%s` in `tiers.%s%s`", MAX(2 * warmup.count, 1), length,
                                                  tier, excepted ? ".except" : "")
                                : g_strdup("twice its `@Warmup`, or a tier with such a `warmup`");
    json_array_append_new(
        review->sentences,
        json_textf("`%s` was still getting faster after its warm-up in %zu of %zu forks, by %.0f%% on "
                   "average. Proposed: %s.",
                   name, unsettled, forks, 100 * drifts / (double)unsettled, edit));
}

void review_benchmark(Review *review, const json_t *benchmark, const Analysed *analysed) {
    look_at_frames(review, analysed->base);
    look_at_frames(review, analysed->head);
    look_at_warmups(review, benchmark);
}

static void report_unmatched(Review *review, const char *key, const GPtrArray *patterns) {
    for (guint i = 0; review->profiled && i < patterns->len; i++)
        if (!g_hash_table_contains(review->matched, patterns->pdata[i]))
            json_array_append_new(review->sentences,
                                  json_textf("`%s` is in no frame of this run's profiles. Proposed: if the code no "
                                             "longer has it, remove it from `profile.%s`.",
                                             (const char *)patterns->pdata[i], key));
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

void review_finish(Review *review, const json_t *run) {
    const Config *config = review->stored->config;
    if (!json_is_object(json_object_get(run, "shard"))) { // another shard may have sampled them
        report_unmatched(review, "background", config->profile.background);
        report_unmatched(review, "watch", config->profile.watch);
    }
    const json_t *retry = journal_last(review->stored->entries, "retry"), *step;
    if (retry)
        json_array_append_new(review->sentences,
                              json_textf("Retries: %d; the last was \"%s\". Proposed: nothing, unless it recurs; then "
                                         "another `target` or order of `hetzner.locations`.",
                                         (int)json_get_integer(run, "retries"), json_get_text(retry, "text")));
    size_t i;
    json_array_foreach(json_object_get(run, "steps"), i, step) {
        double seconds = json_get_figure(step, "seconds"), share = seconds / json_get_figure(run, "seconds");
        const char *remedy =
            remedy_for(config, json_get_text(step, "name"), json_is_object(json_object_get(run, "cost")));
        g_autofree char *time = duration_format(seconds);
        if (remedy && seconds >= SLOW_SECONDS && share >= SLOW_SHARE)
            json_array_append_new(review->sentences,
                                  json_textf("The step `%s` took %s, %.0f%% of the run. Proposed: %s.",
                                             json_get_text(step, "name"), time, 100 * share, remedy));
    }
}

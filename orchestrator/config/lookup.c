// Which tier and suite a benchmark belongs to.
#include "orchestrator/config/config.h"
#include "orchestrator/error.h"

const Tier *config_tier_of(const Config *config, const char *benchmark) {
    for (guint i = 0; i < config->tiers->len; i++) {
        const Tier *tier = config->tiers->pdata[i];
        if (!tier->match || g_regex_match(tier->match, benchmark, 0, NULL))
            return tier;
    }
    return NULL;
}

Timing config_timing_of(const Config *config, const char *benchmark) {
    const Tier *tier = config_tier_of(config, benchmark);
    Timing timing = tier ? tier->timing : (Timing){0};
    for (guint i = 0; tier && i < tier->except->len; i++) {
        const TierException *exception = tier->except->pdata[i];
        if (!g_regex_match(exception->match, benchmark, 0, NULL))
            continue;
        if (exception->timing.warmup.seconds > 0)
            timing.warmup = exception->timing.warmup;
        if (exception->timing.measure.seconds > 0)
            timing.measure = exception->timing.measure;
    }
    return timing;
}

const Tier *config_tier_named(const Config *config, const char *name, GError **err) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < config->tiers->len; i++) {
        const Tier *tier = config->tiers->pdata[i];
        if (g_ascii_strcasecmp(tier->name, name) == 0)
            return tier;
        g_string_append_printf(known, "%s%s", i ? ", " : "the tiers are ", tier->name);
    }
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "there is no tier `%s`; %s", name,
                known->len ? known->str : CONFIG_FILE " has no `tiers`, so choose benchmarks with --bench");
    return NULL;
}

// " single thread results ": lower case, with one space around each word, so that a search finds only whole words.
static char *spaced_words(const char *text) {
    GString *words = g_string_new(" ");
    for (const char *at = text; *at; at++)
        if (g_ascii_isalnum(*at) || (*at & 0x80))
            g_string_append_c(words, g_ascii_tolower(*at));
        else if (words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
    if (words->str[words->len - 1] != ' ')
        g_string_append_c(words, ' ');
    return g_string_free(words, false);
}

const Suite *config_suite_of_section(const Config *config, const char *section) {
    g_autofree char *heading = spaced_words(section ? section : "");
    const Suite *best = NULL;
    size_t longest = 1;
    for (guint i = 0; i < config->suites->len; i++) {
        const Suite *suite = config->suites->pdata[i];
        g_autofree char *name = spaced_words(suite->name);
        if (strlen(name) > longest && strstr(heading, name)) {
            best = suite;
            longest = strlen(name);
        }
    }
    return best;
}

const Suite *config_suite_of(const Config *config, const char *benchmark) {
    for (guint i = 0; i < config->suites->len; i++) {
        const Suite *suite = config->suites->pdata[i];
        if (suite->match && g_regex_match(suite->match, benchmark, 0, NULL))
            return suite;
    }
    return NULL;
}

const Scenario *config_scenario_named(const Config *config, const char *name, GError **err) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < config->scenarios->len; i++) {
        const Scenario *scenario = config->scenarios->pdata[i];
        if (g_ascii_strcasecmp(scenario->name, name) == 0)
            return scenario;
        g_string_append_printf(known, "%s%s", i ? ", " : "the scenarios are ", scenario->name);
    }
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "there is no scenario `%s`; %s", name,
                known->len ? known->str : CONFIG_FILE " has no `scenarios`");
    return NULL;
}

#include "orchestrator/run/coverage.h"

#include "analysis/jmh/benchlist.h"
#include "orchestrator/run/choose.h"

static bool is_in_no_tier(const Config *config, const char *name) {
    return !config_tier_of(config, name);
}

// Whether some benchmark is in the tier, if one is given, and matches the pattern, if one is given.
static bool has_member(const Config *config, const GPtrArray *cases, const Tier *tier, const GRegex *pattern) {
    for (guint i = 0; i < cases->len; i++) {
        const char *name = ((const BenchCase *)cases->pdata[i])->benchmark->name;
        if ((!tier || config_tier_of(config, name) == tier) && (!pattern || g_regex_match(pattern, name, 0, NULL)))
            return true;
    }
    return false;
}

static void advise_on_tier(Control *control, const Config *config, const GPtrArray *cases, const Tier *tier) {
    if (!has_member(config, cases, tier, NULL)) {
        control_remark(control, REMARK_ADVICE,
                       "The tier `%s` holds no benchmark. Proposed: correct its `match`, or remove it.", tier->name);
        return;
    }
    for (guint i = 0; i < tier->except->len; i++) {
        const GRegex *pattern = ((const TierException *)tier->except->pdata[i])->match;
        if (!has_member(config, cases, tier, pattern))
            control_remark(control, REMARK_ADVICE,
                           "`%s` matches no benchmark of its tier. Proposed: remove it from `tiers.%s.except`.",
                           g_regex_get_pattern(pattern), tier->name);
    }
}

void coverage_advise(Control *control, const Config *config, const GPtrArray *cases) {
    for (guint i = 0; i < config->tiers->len; i++)
        advise_on_tier(control, config, cases, config->tiers->pdata[i]);
    for (guint i = 0; i < config->suites->len; i++) {
        const Suite *suite = config->suites->pdata[i];
        if (!has_member(config, cases, NULL, suite->match))
            control_remark(control, REMARK_ADVICE,
                           "The suite `%s` holds no benchmark. Proposed: correct its `match`, or remove it.",
                           suite->name);
    }
    g_autofree char *loose = config->tiers->len ? choose_list_names(cases, is_in_no_tier, config) : NULL;
    if (loose)
        control_remark(control, REMARK_ADVICE,
                       "In no tier, and so timed by annotations: %s. Proposed: add each to a tier's `match`, or end "
                       "`tiers` with `Other: {}`.",
                       loose);
}

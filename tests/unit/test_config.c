#include "analysis/jmh/benchlist.h"
#include "analysis/templates.h"
#include "orchestrator/config/config.h"
#include "orchestrator/error.h"

#define LDBC "com.jetbrains.youtrackdb.benchmarks.ldbc."

static Config *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    Config *config = config_parse(text, strlen(text), "test.yml", &error);
    g_assert_no_error(error);
    return config;
}

static char *settings_of(const Config *config) {
    g_autoptr(json_t) settings = config_to_json(config);
    return json_format(settings, false);
}

static void assert_same_settings(const Config *one, const Config *other) {
    g_autofree char *first = settings_of(one), *second = settings_of(other);
    g_assert_cmpstr(first, ==, second);
}

static void assert_refused(const char *text, const char *message) {
    g_autoptr(GError) error = NULL;
    g_assert_null(config_parse(text, strlen(text), "test.yml", &error));
    g_assert_error(error, RUN_ERROR, RUN_ERROR_CONFIG);
    if (!strstr(error->message, message))
        g_assert_cmpstr(error->message, ==, message);
}

// Two spellings of the same settings.
static const struct Spelling {
    const char *name, *typed, *plain;
} SPELLINGS[] = {
    {"only-comments", "# nothing yet\n---\n", ""},
    {"empty-sections", "java:\ntiers: ~\ndata: []\njar:\n", ""},
    {"defaults", "triage: {threshold: 5%, warmup: until-steady}\nhetzner: {locations: [fsn1, nbg1, hel1]}", ""},
    {"bom-and-crlf", "\xEF\xBB\xBFjava:\r\n  version: 21\r\n\r\nbuild: make\r\n", "{java: {version: 21}, build: make}"},
    {"latin-1-comment", "# caf\xE9\nworkdir: a", "workdir: a"},
    {"document-marks", "---\nworkdir: a\n...\n---\n", "workdir: a"},
    {"durations", "limits: {time: 1m30s, fork: 30 S, build: 1.5h}", "limits: {time: 90s, fork: 30s, build: 90m}"},
    {"percent", "triage: {threshold: 2.5 %}", "triage: {threshold: 0.025}"},
    {"decimal-comma", "limits:\n  cost: 2,50", "limits: {cost: 2.5}"},
    {"iterations", "tiers: {a: {warmup: 2 × 30 s, measure: 1m}}", "tiers: {a: {warmup: 2x30s, measure: 1X60s}}"},
    {"no-warm-up", "tiers: {a: {warmup: 0}}", "tiers: {a: {warmup: 0x1s}}"},
    {"one-string", "jar: a/*.jar\nprofile: {watch: read}", "jar: [a/*.jar]\nprofile: {watch: [read]}"},
    {"no-brackets", "hetzner:\n  locations: nbg1, hel1", "hetzner: {locations: [nbg1, hel1]}"},
    {"braces-keep-commas", "jar: '{a,b}/x.jar'", "jar: ['{a,b}/x.jar']"},
    {"blank-items", "trusted_authors:\n- al\n-\n", "trusted_authors: al"},
    {"one-data-entry", "data: {from: a.csv}", "data: [{from: a.csv, into: ., unpack: no}]"},
    {"argument-line", "java: {args: \"-Xmx1g '-Da=b c'\"}", "java: {args: [-Xmx1g, -Da=b c]}"},
    {"argument-pair", "java: {args: [--add-opens  a/b=c]}", "java: {args: [--add-opens=a/b=c]}"},
    {"pattern-list", "preload: {match: [a, b]}", "preload: {match: a|b}"},
    {"words", "triage: {rule: Single_Fork}\nproof: {enabled: OFF}\nprofile: {events: Wall}",
     "triage: {rule: single-fork}\nproof: {enabled: false}\nprofile: {events: [wall]}"},
    {"merge", "tiers: {a: &t {warmup: 1s, measure: 2s}, b: {<<: *t, measure: 3s}}",
     "tiers: {a: {warmup: 1s, measure: 2s}, b: {warmup: 1s, measure: 3s}}"},
};

static void check_spelling(const void *data) {
    const struct Spelling *spelling = data;
    g_autoptr(Config) typed = parse(spelling->typed);
    g_autoptr(Config) plain = parse(spelling->plain);
    assert_same_settings(typed, plain);
}

static const struct Fault {
    const char *name, *text, *message;
} FAULTS[] = {
    {"typo", "\ntriage:\n  treshold: 5%", "test.yml:3: unknown key `triage.treshold`; did you mean `threshold`?"},
    {"typo-in-tier", "tiers:\n  IC: {warm-up: 1s}", ":2: unknown key `tiers.IC.warm-up`; did you mean `warmup`?"},
    {"not-indented", "triage:\nthreshold: 5%", "did you mean `triage.threshold`?"},
    {"over-indented", "java:\n  workdir: a", "did you mean `workdir` at the top level?"},
    {"twice", "build: a\nbuild: b", ":2: `build` is given twice"},
    {"tier-twice", "tiers:\n  ic: {}\n  IC: {}", ":3: `tiers` has `IC` twice"},
    {"no-unit", "\n\nlimits: {time: 30}", ":3: `limits.time` takes a time with its unit"},
    {"zero-cost", "limits: {cost: 0}", "`limits.cost` takes an amount above zero"},
    {"bare-percent", "triage: {threshold: 5}", "such as 5%, not `5`"},
    {"range", "triage: {max_pairs: 1}", "takes a whole number from 3 to 100, not `1`"},
    {"threads", "suites: {a: {threads: all}}", "or max, not `all`"},
    {"no-measurement", "tiers: {a: {measure: 0x1s}}", "`tiers.a.measure` takes iterations"},
    {"pattern", "tiers:\n  a:\n    match: 'ic(1'", ":3: `tiers.a.match` takes a regular expression"},
    {"choice", "profile: {events: [cpu]}", "takes wall or alloc or lock, not `cpu`"},
    {"flag", "proof: {enabled: maybe}", "takes true or false"},
    {"target", "target: aws", "local, hetzner or ssh://"},
    {"version", "version: 2", "reads only 1"},
    {"required", "data:\n- {into: a}", ":2: `data` needs `from`"},
    {"scheme", "data: {from: 'ftp://a/b'}", "takes s3://BUCKET/KEY"},
    {"leaves-the-tree", "data: {from: a, into: b/../../c}", "a relative path without `..`"},
    {"list-for-text", "build: [a, b]", "`build` takes one value, not a list"},
    {"text-for-section", "java: 21", "`java` takes keys, such as `version: ...`"},
    {"no-map", "just words", "the configuration takes keys"},
    {"params", "suites: {a: {params: {n: [1, 2]}}}", "takes one value for `n`"},
    {"tab", "java:\n\tversion: 21", ":2: not valid YAML"},
    {"control", "\n\nbuild: \x01", ":3: not valid YAML"},
    {"nul", "build: \"a\\0b\"", "NUL"},
    {"circle", "java: &a {args: *a}", "`*a` names no earlier anchor"},
    {"two-documents", "build: a\n---\njar: b", ":3: a second YAML document"},
};

static void check_fault(const void *data) {
    const struct Fault *fault = data;
    assert_refused(fault->text, fault->message);
}

static void test_limits(void) {
    g_autofree char *deep = g_strnfill(500000, '['), *large = g_strnfill(2000000, '#');
    assert_refused(deep, "nested more than 32");
    assert_refused(large, "over 1 MB");
    g_autoptr(GString) doubling = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 60; i++)
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    assert_refused(doubling->str, "aliases");
}

static void test_values(void) {
    g_autoptr(Config) config = parse("triage: {rule: single-fork, threshold: 8%}\nprofile: {interval: 500us}\n"
                                     "comment: {direction: lower is better}\nsuites: {all: {threads: MAX}}");
    g_assert_true(config->triage.rule.single_fork && config->proof.enabled);
    g_assert_cmpfloat_with_epsilon(config->comment.threshold, 0.08, 1e-12);
    g_assert_cmpfloat_with_epsilon(config->profile.interval, 0.0005, 1e-12);
    g_assert_cmpint(config->comment.direction, ==, DIRECTION_LOWER_IS_BETTER);
    g_assert_cmpint(((Suite *)config->suites->pdata[0])->threads, ==, JMH_THREADS_MAX);
    g_assert_cmpstr(config->hetzner.locations->pdata[2], ==, "hel1");
    g_assert_cmpfloat(config->limits.time, ==, 5 * 3600);
    g_assert_null(config->target);
}

static void test_settings_read_back(void) {
    const char *texts[] = {"", template_text("examples/ldbc.yml"),
                           "profile: {interval: 10us}\nlimits: {cost: 1.125}\nsuites: {a: {threads: max}}\n"
                           "tiers: {'null': {warmup: 0}}\nbuild: |\n  a \"é\"\n  b\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Config) config = parse(texts[i]);
        g_autofree char *settings = settings_of(config);
        g_autoptr(Config) again = parse(settings);
        assert_same_settings(config, again);
    }
}

static void test_ldbc_tiers(void) {
    static const struct {
        const char *queries, *tier;
        Timing timing;
    } TIERS[] = {
        {"is1 is3 is4 is5 is6 ic13", "IS-ultra-fast", {{0, 0}, {3, 10}}},
        {"is2 is7 ic8", "IS-noisy", {{0, 0}, {3, 10}}},
        {"ic2 ic7 ic11", "IC", {{0, 0}, {3, 20}}},
        {"ic1 ic4 ic6 ic9 ic12", "IC-slow", {{0, 0}, {3, 30}}},
        {"ic3 ic5 ic10", "IC-ultra-slow", {{0, 0}, {3, 60}}},
    };
    g_autoptr(Config) config = parse(template_text("examples/ldbc.yml"));
    for (size_t i = 0; i < G_N_ELEMENTS(TIERS); i++) {
        g_auto(GStrv) queries = g_strsplit(TIERS[i].queries, " ", 0);
        for (char **query = queries; *query; query++) {
            g_autofree char *name = g_strconcat(LDBC "LdbcMultiThreadBenchmark.", *query, "_query", NULL);
            g_assert_cmpstr(config_tier_of(config, name)->name, ==, TIERS[i].tier);
            Timing got = config_timing_of(config, strrchr(name, '.') + 1), want = TIERS[i].timing;
            g_assert_true(got.warmup.count == want.warmup.count && got.warmup.seconds == want.warmup.seconds);
            g_assert_true(got.measure.count == want.measure.count && got.measure.seconds == want.measure.seconds);
        }
    }
    g_assert_null(config_tier_of(config, "ic14_trustedPaths"));
    g_assert_cmpfloat(config_timing_of(config, "gremlinTwoHopKnows").measure.seconds, ==, 0);

    g_autoptr(GError) error = NULL;
    g_assert_cmpstr(config_tier_named(config, "ic-SLOW", NULL)->name, ==, "IC-slow");
    g_assert_null(config_tier_named(config, "slow", &error));
    g_assert_nonnull(strstr(error->message, "IS-ultra-fast, IS-noisy, IC, IC-slow, IC-ultra-slow"));
}

static void test_suites(void) {
    g_autoptr(Config) config = parse(template_text("examples/ldbc.yml"));
    g_assert_cmpint(config_suite_of_section(config, "single thread RESULTS")->threads, ==, 1);
    g_assert_cmpstr(config_suite_of(config, LDBC "LdbcMultiThreadICBenchmark.ic2_x")->name, ==, "Multi-Thread");
    const Suite *gremlin = config_suite_of_section(config, "Gremlin Translator Results");
    g_assert_true(json_has_text(json_object_get(gremlin->labels, "off"), "translatorEnabled", "false"));
    g_assert_null(config_suite_of_section(config, "Single-Threaded"));
    g_assert_null(config_suite_of_section(config, NULL));

    g_autoptr(Config) nested = parse("suites: {Read: {}, Read Write: {}}");
    g_assert_cmpstr(config_suite_of_section(nested, "Read/write results")->name, ==, "Read Write");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        g_autofree char *path = g_strconcat("/config/reads/", SPELLINGS[i].name, NULL);
        g_test_add_data_func(path, &SPELLINGS[i], check_spelling);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        g_autofree char *path = g_strconcat("/config/refuses/", FAULTS[i].name, NULL);
        g_test_add_data_func(path, &FAULTS[i], check_fault);
    }
    g_test_add_func("/config/limits", test_limits);
    g_test_add_func("/config/values", test_values);
    g_test_add_func("/config/settings-read-back", test_settings_read_back);
    g_test_add_func("/config/ldbc-tiers", test_ldbc_tiers);
    g_test_add_func("/config/suites", test_suites);
    return g_test_run();
}

// The settings of .jmhwhy.yml, typed and checked, with defaults filled in. docs/configuration.md describes each key.
//
// A string, pattern or parameter set that was not given is NULL, unless a default is noted. Lists are never NULL.
// Times are seconds. Patterns are searched for, not anchored. All that is reached from a Config belongs to it.
#pragma once

#include "analysis/comment/comment.h"
#include "analysis/json.h"
#include "analysis/model/scenario.h"
#include "analysis/stats/triage.h"

#define CONFIG_FILE ".jmhwhy.yml"

// `3x30s`. Zero seconds means "not given": the benchmark's own annotation holds. A warm-up's count may be zero.
typedef struct {
    int count;
    double seconds;
} Iterations;

typedef struct {
    Iterations warmup, measure;
} Timing;

typedef struct {
    GRegex *match;
    Timing timing;
} TierException;

typedef struct {
    char *name;
    GRegex *match; // NULL takes every benchmark that no earlier tier has
    Timing timing;
    GPtrArray *except; // of TierException
} Tier;

typedef struct {
    char *name;
    GRegex *match;
    int threads;    // 0: the benchmark's own annotation
    json_t *params; // {"name": "value"}, for a row that gives none of its own
    json_t *labels; // {"on": {"name": "value"}}: what a row's `[on]` stands for
} Suite;

typedef struct {
    char *from; // s3://, https:// or a local path
    char *into; // a folder, from the root of each side; default "."
    bool unpack;
    int strip;
    GPtrArray *expect; // paths under `into`
} DataEntry;

typedef struct {
    int version;
    char *base_branch;
    char *target; // local, hetzner or ssh://...; NULL if not given, since the default depends on where we run
    GPtrArray *trusted_authors;
    char *build;
    GPtrArray *jar; // globs
    char *workdir;
    struct {
        int version; // 0: whatever the host has
        GPtrArray *args;
        bool heap_dump;
    } java;
    GPtrArray *data; // of DataEntry
    struct {
        GRegex *match; // NULL: no pre-load
        bool parallel;
        double timeout; // default two hours
    } preload;
    GPtrArray *suites;    // of Suite
    GPtrArray *tiers;     // of Tier
    GPtrArray *scenarios; // of Scenario
    struct {
        TriageRule rule;
        double time; // for all benchmarks; 0: worked out from their forks' length
        bool fixed_warmup, ignore_host_speed;
        Iterations measure; // replaces the shortened measurement of a triage fork
    } triage;
    struct {
        int forks; // default 3
        GPtrArray *background, *watch;
        char *library;
        double interval;   // 0: the tool chooses
        GPtrArray *events; // of "wall", "alloc", "lock": collected always
        char *filters;     // a file of patterns, from the repository's root
    } profile;
    struct {
        bool enabled;
        int max_rounds, max_experiments;
    } proof;
    CommentOptions comment; // its threshold is triage's
    struct {
        char *type, *image;   // ccx33, ubuntu-24.04
        GPtrArray *locations; // fsn1, nbg1, hel1
        char *ssh_user;       // root
        int ssh_port;         // 22
    } hetzner;
    struct {
        double time;  // default five hours
        double cost;  // in the account's currency; 0: no limit
        double fork;  // 0: worked out from the benchmark's timing
        double build; // default one hour
    } limits;
} Config;

// `origin` names the text in messages. Empty text gives the defaults. Fails with RUN_ERROR_CONFIG.
Config *config_parse(const char *text, size_t size, const char *origin, GError **err);

// The file `path` if it is not NULL; else CONFIG_FILE in the folder `root`, if both exist; else the defaults.
// Fails with RUN_ERROR_FILE or RUN_ERROR_CONFIG.
Config *config_load(const char *path, const char *root, GError **err);

void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

// Whether the value of --on is a target. Fails with RUN_ERROR_USAGE.
bool config_check_target(const char *target, GError **err);

// Every setting in force, under its key. As text it is a configuration that config_parse reads back unchanged.
json_t *config_to_json(const Config *config);

// The first tier that matches a benchmark's full name or bare method name, or NULL.
const Tier *config_tier_of(const Config *config, const char *benchmark);

// The timing of that tier with its exceptions applied; all zero for a benchmark in no tier.
Timing config_timing_of(const Config *config, const char *benchmark);

// In any letter case. Fails with RUN_ERROR_USAGE, listing the known tiers.
const Tier *config_tier_named(const Config *config, const char *name, GError **err);

// The suite whose name's words stand in a comment's section heading (the longest, if several do), or NULL.
const Suite *config_suite_of_section(const Config *config, const char *section);

// The first suite whose `match` fits a benchmark's full name, or NULL.
const Suite *config_suite_of(const Config *config, const char *benchmark);

// In any letter case. Fails with RUN_ERROR_USAGE, listing the known scenarios.
const Scenario *config_scenario_named(const Config *config, const char *name, GError **err);

// Every key of .jmhwhy.yml. A new one needs a row here, a field in config.h, and a line in the manual.
#include "orchestrator/config/schema.h"

#include "orchestrator/config/config.h"
#include "orchestrator/error.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define AT(field) .offset = offsetof(Config, field)

static const char *target_fault(const char *text) {
    return g_str_equal(text, "local") || g_str_equal(text, "hetzner") || (g_str_has_prefix(text, "ssh://") && text[6])
               ? NULL
               : "local, hetzner or ssh://USER@HOST:PORT";
}

bool config_check_target(const char *target, GError **err) {
    const char *wanted = target_fault(target);
    if (wanted)
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--on takes %s, not `%s`", wanted, target);
    return !wanted;
}

static const char *inner_path_fault(const char *text) {
    return g_regex_match_simple("^[/~]|(^|/)\\.\\.(/|$)", text, 0, 0) ? "a relative path without `..`" : NULL;
}

static const char *source_fault(const char *text) {
    return strstr(text, "://") && !g_regex_match_simple("^(s3://[^/]+/.|https?://.)", text, 0, 0)
               ? "s3://BUCKET/KEY, an https:// URL or a local path"
               : NULL;
}

static const Key JAVA[] = {
    {"version", &KIND_COUNT, AT(java.version), .least = 8, .most = 99},
    {"args", &KIND_ARGUMENTS, AT(java.args)},
    {"heap_dump", &KIND_FLAG, AT(java.heap_dump)},
    {0},
};

static const Key DATA[] = {
    {"from", &KIND_TEXT, offsetof(DataEntry, from), .required = true, .fault = source_fault},
    {"into", &KIND_TEXT, offsetof(DataEntry, into), .fallback = ".", .fault = inner_path_fault},
    {"unpack", &KIND_FLAG, .offset = offsetof(DataEntry, unpack)},
    {"strip", &KIND_COUNT, offsetof(DataEntry, strip), .most = 32},
    {"expect", &KIND_TEXTS, offsetof(DataEntry, expect), .fault = inner_path_fault},
    {0},
};

static const Key PRELOAD[] = {
    {"match", &KIND_PATTERN, AT(preload.match)},
    {"parallel", &KIND_FLAG, AT(preload.parallel)},
    {"timeout", &KIND_DURATION, AT(preload.timeout), .fallback = "2h"},
    {0},
};

static const Key SUITE[] = {
    {"match", &KIND_PATTERN, .offset = offsetof(Suite, match)},
    {"threads", &KIND_THREADS, offsetof(Suite, threads), .least = 1, .most = 65536},
    {"params", &KIND_PARAMS, .offset = offsetof(Suite, params)},
    {"labels", &KIND_LABELS, .offset = offsetof(Suite, labels)},
    {0},
};

static const Key NAME = {"NAME", .kind = &KIND_TEXT}, PATTERN = {"PATTERN", .kind = &KIND_PATTERN};

static const Key EXCEPTION[] = {
    {"warmup", &KIND_ITERATIONS, .offset = offsetof(TierException, timing.warmup)},
    {"measure", &KIND_ITERATIONS, offsetof(TierException, timing.measure), .least = 1},
    {0},
};

static const Key TIER[] = {
    {"match", &KIND_PATTERN, .offset = offsetof(Tier, match)},
    {"warmup", &KIND_ITERATIONS, .offset = offsetof(Tier, timing.warmup)},
    {"measure", &KIND_ITERATIONS, offsetof(Tier, timing.measure), .least = 1},
    {"except", &KIND_RECORD_MAP, offsetof(Tier, except), .keys = EXCEPTION, sizeof(TierException), &PATTERN},
    {0},
};

static const char *name_fault(const char *text) {
    return g_regex_match_simple("^[A-Za-z][A-Za-z0-9_-]{0,49}$", text, 0, 0)
               ? NULL
               : "a name of up to 50 letters, digits, hyphens and underscores that begins with a letter";
}

static const char *address_fault(const char *text) {
    return strpbrk(text, "\"` \\") || *text == '-' ? "an address, such as http://localhost:$JMHWHY_PORT/metrics" : NULL;
}

static const char *package_fault(const char *text) {
    return g_regex_match_simple("^[a-z0-9][a-z0-9+.-]*$", text, 0, 0) ? NULL : "the name of a Debian package";
}

static const char *heap_dump_fault(const char *text) {
    double seconds = 0;
    bool repeats = false;
    return g_strv_contains(WORDS("start", "peak", "end", "oom"), text) || heap_dump_time(text, &seconds, &repeats)
               ? NULL
               : "start, peak, end, oom, a time such as 10s, or an interval such as `every 10s`";
}

static const Key PLAIN_NAME = {"NAME", .kind = &KIND_TEXT, .fault = name_fault};

static const Key SERVICE[] = {
    {"start", &KIND_TEXT, offsetof(Service, start), .required = true},
    {"ready", &KIND_TEXT, .offset = offsetof(Service, ready)},
    {"stop", &KIND_TEXT, .offset = offsetof(Service, stop)},
    {"pids", &KIND_TEXT, .offset = offsetof(Service, pids)},
    {"metrics", &KIND_TEXT, offsetof(Service, metrics), .fault = address_fault},
    {"pprof", &KIND_TEXT, offsetof(Service, pprof), .fault = address_fault},
    {0},
};

static const Key SCENARIO[] = {
    {"services", &KIND_RECORD_MAP, offsetof(Scenario, services), .required = true, .keys = SERVICE, sizeof(Service),
     &PLAIN_NAME},
    {"load", &KIND_TEXT, offsetof(Scenario, load), .required = true},
    {"warmup", &KIND_SECONDS, offsetof(Scenario, warmup), .fallback = "20s"},
    {"measure", &KIND_DURATION, offsetof(Scenario, measure), .fallback = "30s"},
    {"ready_timeout", &KIND_DURATION, offsetof(Scenario, ready_timeout), .fallback = "2m"},
    {"score", &KIND_CHOICE, offsetof(Scenario, score), .choices = SCORE_NAMES},
    {"max_errors", &KIND_SHARE, .offset = offsetof(Scenario, max_errors)},
    {"latency_unit", &KIND_CHOICE, offsetof(Scenario, latency_unit), .choices = WORDS("ns", "us", "ms")},
    {"memory", &KIND_FLAG, offsetof(Scenario, memory), .fallback = "true"},
    {"heap_dumps", &KIND_TEXTS, offsetof(Scenario, heap_dumps), .fault = heap_dump_fault},
    {"packages", &KIND_TEXTS, offsetof(Scenario, packages), .fault = package_fault},
    {0},
};

static const Key TRIAGE[] = {
    {"threshold", &KIND_PERCENT, AT(triage.rule.threshold), .fallback = "5%"},
    {"max_pairs", &KIND_COUNT, AT(triage.rule.max_pairs), .least = TRIAGE_MIN_PAIRS, .most = 100},
    {"time", &KIND_DURATION, AT(triage.time)},
    {"warmup", &KIND_SWITCH, AT(triage.fixed_warmup), .choices = WORDS("until-steady", "fixed")},
    {"host_speed", &KIND_SWITCH, AT(triage.ignore_host_speed), .choices = WORDS("correct", "ignore")},
    {"rule", &KIND_SWITCH, AT(triage.rule.single_fork), .choices = WORDS("sequential", "single-fork")},
    {"measure", &KIND_ITERATIONS, AT(triage.measure), .least = 1},
    {0},
};

static const Key PROFILE[] = {
    {"forks", &KIND_COUNT, AT(profile.forks), .fallback = "3", .least = 1, .most = 50},
    {"background", &KIND_TEXTS, AT(profile.background)},
    {"watch", &KIND_TEXTS, AT(profile.watch)},
    {"library", &KIND_TEXT, AT(profile.library)},
    {"interval", &KIND_DURATION, AT(profile.interval)},
    {"events", &KIND_TEXTS, AT(profile.events), .choices = WORDS("wall", "alloc", "lock")},
    {"filters", &KIND_TEXT, AT(profile.filters)},
    {0},
};

static const Key PROOF[] = {
    {"enabled", &KIND_FLAG, AT(proof.enabled), .fallback = "true"},
    {"max_rounds", &KIND_COUNT, AT(proof.max_rounds), .least = 3, .most = 100},
    {"max_experiments", &KIND_COUNT, AT(proof.max_experiments), .fallback = "16", .least = 1, .most = 100},
    {0},
};

static const Key COMMENT[] = {
    {"direction", &KIND_CHOICE, AT(comment.direction), .choices = WORDS("auto", "higher-is-better", "lower-is-better")},
    {"base_column", &KIND_TEXT, AT(comment.base_column)},
    {"head_column", &KIND_TEXT, AT(comment.head_column)},
    {0},
};

static const Key HETZNER[] = {
    {"type", &KIND_TEXT, AT(hetzner.type), .fallback = "ccx33"},
    {"image", &KIND_TEXT, AT(hetzner.image), .fallback = "ubuntu-24.04"},
    {"locations", &KIND_TEXTS, AT(hetzner.locations), .fallback = "fsn1, nbg1, hel1"},
    {"ssh_user", &KIND_TEXT, AT(hetzner.ssh_user), .fallback = "root"},
    {"ssh_port", &KIND_COUNT, AT(hetzner.ssh_port), .fallback = "22", .least = 1, .most = 65535},
    {0},
};

static const Key LIMITS[] = {
    {"time", &KIND_DURATION, AT(limits.time), .fallback = "5h"},
    {"cost", &KIND_AMOUNT, AT(limits.cost)},
    {"fork", &KIND_DURATION, AT(limits.fork)},
    {"build", &KIND_DURATION, AT(limits.build), .fallback = "1h"},
    {0},
};

static const Key TOP[] = {
    {"version", &KIND_COUNT, AT(version), .fallback = "1", .least = 1, .most = 1},
    {"base_branch", &KIND_TEXT, AT(base_branch)},
    {"target", &KIND_TEXT, AT(target), .fault = target_fault},
    {"trusted_authors", &KIND_TEXTS, AT(trusted_authors)},
    {"build", &KIND_TEXT, AT(build)},
    {"jar", &KIND_TEXTS, AT(jar), .fault = inner_path_fault},
    {"workdir", &KIND_TEXT, AT(workdir), .fault = inner_path_fault},
    {"java", &KIND_SECTION, .keys = JAVA},
    {"data", &KIND_RECORD_LIST, AT(data), .keys = DATA, sizeof(DataEntry)},
    {"preload", &KIND_SECTION, .keys = PRELOAD},
    {"suites", &KIND_RECORD_MAP, AT(suites), .keys = SUITE, sizeof(Suite), &NAME},
    {"tiers", &KIND_RECORD_MAP, AT(tiers), .keys = TIER, sizeof(Tier), &NAME},
    {"scenarios", &KIND_RECORD_MAP, AT(scenarios), .keys = SCENARIO, sizeof(Scenario), &PLAIN_NAME},
    {"triage", &KIND_SECTION, .keys = TRIAGE},
    {"profile", &KIND_SECTION, .keys = PROFILE},
    {"proof", &KIND_SECTION, .keys = PROOF},
    {"comment", &KIND_SECTION, .keys = COMMENT},
    {"hetzner", &KIND_SECTION, .keys = HETZNER},
    {"limits", &KIND_SECTION, .keys = LIMITS},
    {0},
};

const Key CONFIG_SCHEMA = {"", &KIND_SECTION, .keys = TOP};

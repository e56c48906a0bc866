#include "analysis/report/outline.h"

#include "analysis/jmh/result.h"
#include "analysis/model/row.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *key, *words;
} VERDICTS[FINDING_KINDS] = {
    [FINDING_REGRESSION] = {"regression", "regression"},
    [FINDING_INCONCLUSIVE] = {"inconclusive", "inconclusive"},
    [FINDING_NOT_MEASURED] = {"not_measured", "not measured"},
    [FINDING_CLEAR] = {"no_regression", "no regression"},
};

const char *finding_verdict(FindingKind kind) {
    return VERDICTS[kind].words;
}

const char *finding_verdict_key(FindingKind kind) {
    return VERDICTS[kind].key;
}

static FindingKind kind_of(const json_t *benchmark) {
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++)
        if (json_has_text(benchmark, "verdict", VERDICTS[kind].key))
            return kind;
    return FINDING_NOT_MEASURED;
}

static const json_t *best_cause(const json_t *benchmark) {
    size_t i;
    const json_t *cause;
    json_array_foreach(json_object_get(benchmark, "causes"), i, cause)
        if (!cause_is_refuted(cause))
            return cause;
    return NULL;
}

typedef enum { LABEL_SHORT, LABEL_WITH_MODE, LABEL_IN_FULL } LabelLength;

static const char *label_of(Pool *pool, const json_t *benchmark, LabelLength length) {
    const char *name = json_get_text(benchmark, "name");
    if (!name)
        return "profile";
    const char *params = phrase_params(pool, json_object_get(benchmark, "params"), 60);
    const char *label = length == LABEL_IN_FULL ? name : name_unqualified(name);
    if (*params)
        label = phrase(pool, "%s [%s]", label, params);
    return length == LABEL_SHORT ? label : phrase_join(pool, label, " ", json_get_text(benchmark, "mode"));
}

// Lengthens the labels that more than one finding has.
static void tell_apart(Outline *outline, LabelLength length) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < outline->count; i++)
        if (!g_hash_table_add(seen, (char *)outline->findings[i].label))
            g_hash_table_add(shared, (char *)outline->findings[i].label);
    for (size_t i = 0; i < outline->count; i++)
        if (g_hash_table_contains(shared, outline->findings[i].label))
            outline->findings[i].label = label_of(outline->pool, outline->findings[i].benchmark, length);
}

static int in_reading_order(const void *first, const void *second) {
    const Finding *a = first, *b = second;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    double a_slowdown = json_number_value(json_object_get(a->benchmark, "slowdown"));
    double b_slowdown = json_number_value(json_object_get(b->benchmark, "slowdown"));
    if (a->kind != FINDING_CLEAR && a_slowdown != b_slowdown)
        return a_slowdown > b_slowdown ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static GPtrArray *changes_to_list(const Outline *outline) {
    enum { FEW_CHANGES = 12 };
    const json_t *all = json_object_get(outline->report, "bytecode");
    bool whole = json_array_size(all) <= FEW_CHANGES || (outline->count == 0 && !outline->run);
    GPtrArray *listed = g_ptr_array_new();
    size_t i;
    json_t *change;
    json_array_foreach(all, i, change)
        if (whole || json_get_flag(change, "sampled"))
            g_ptr_array_add(listed, change);
    return listed;
}

Outline *outline_new(const json_t *report) {
    const json_t *benchmark, *benchmarks = json_object_get(report, "benchmarks");
    Outline *outline = g_new0(Outline, 1);
    outline->pool = g_string_chunk_new(1 << 14);
    outline->report = report;
    outline->run = json_is_object(json_object_get(report, "run")) ? json_object_get(report, "run") : NULL;
    outline->count = json_array_size(benchmarks);
    outline->findings = g_new0(Finding, outline->count + 1);
    size_t i;
    json_array_foreach(benchmarks, i, benchmark) {
        FindingKind kind = kind_of(benchmark);
        outline->findings[i] = (Finding){benchmark,
                                         i,
                                         kind,
                                         label_of(outline->pool, benchmark, LABEL_SHORT),
                                         best_cause(benchmark),
                                         json_has_text(benchmark, "reason", ROW_UNAFFECTED)};
        outline->skipped += outline->findings[i].skipped;
        outline->of_kind[kind]++;
    }
    tell_apart(outline, LABEL_WITH_MODE);
    tell_apart(outline, LABEL_IN_FULL);
    qsort(outline->findings, outline->count, sizeof(Finding), in_reading_order);
    outline->profiles_only = outline->count == 1 && json_get_text(outline->findings->benchmark, "cost_unit") &&
                             !g_str_has_suffix(json_get_text(outline->findings->benchmark, "cost_unit"), "/op") &&
                             isnan(json_get_figure(outline->findings->benchmark, "slowdown"));
    outline->changes = changes_to_list(outline);
    return outline;
}

void outline_free(Outline *outline) {
    g_string_chunk_free(outline->pool);
    g_free(outline->findings);
    g_ptr_array_unref(outline->changes);
    g_free(outline);
}

bool finding_is_scenario(const json_t *benchmark) {
    return json_has_text(benchmark, "mode", jmh_mode_name(JMH_MODE_SCENARIO));
}

const char *outline_quantity(const Outline *outline, const json_t *benchmark) {
    const char *score = json_get_text(json_object_get(benchmark, "params"), "score");
    if (!finding_is_scenario(benchmark) || !score || g_str_equal(score, "throughput"))
        return "time per operation";
    return g_str_equal(score, "cpu") ? "CPU time per request" : phrase(outline->pool, "%s latency", score);
}

const char *outline_noun(const Outline *outline) {
    return finding_is_scenario(outline->findings->benchmark) ? "scenario" : "benchmark";
}

static bool is_stopped(const Outline *outline) {
    const char *status = json_get_text(outline->report, "status");
    return status && !g_str_equal(status, "complete");
}

static bool all_flagged(const Outline *outline) {
    for (size_t i = 0; i < outline->count; i++)
        if (isnan(json_get_figure(outline->findings[i].benchmark, "flagged_slowdown")))
            return json_has_text(outline->run, "selection", "flagged");
    return true;
}

static const char *headline_of_nothing(const Outline *outline) {
    size_t changed = json_array_size(json_object_get(outline->report, "bytecode"));
    if (is_stopped(outline))
        return "The run stopped before it measured anything";
    if (outline->run)
        return json_has_text(outline->run, "selection", "flagged") ? "Nothing is flagged, so nothing was measured"
                                                                   : "There was nothing to measure";
    if (!changed)
        return "No method's bytecode changed";
    return phrase(outline->pool, "The bytecode of %s changed", phrase_count(outline->pool, changed, "method"));
}

static const char *headline_of_one(const Outline *outline) {
    static const char *const FLAGGED[FINDING_KINDS] = {"is real", "is neither confirmed nor ruled out",
                                                       "was not measured", "is not real"};
    static const char *const CHOSEN[FINDING_KINDS] = {"The benchmark is slower", "The comparison is inconclusive",
                                                      "The benchmark was not measured", "No regression"};
    const Finding *only = outline->findings;
    while (only->skipped)
        only++;
    FindingKind kind = only->kind;
    if (finding_is_scenario(only->benchmark) && (kind == FINDING_REGRESSION || kind == FINDING_NOT_MEASURED))
        return kind == FINDING_REGRESSION ? "The scenario is slower" : "The scenario was not measured";
    return all_flagged(outline) ? phrase(outline->pool, "The flagged regression %s", FLAGGED[kind]) : CHOSEN[kind];
}

static const char *headline_of_many(const Outline *outline) {
    Pool *pool = outline->pool;
    size_t real = outline->of_kind[FINDING_REGRESSION], count = outline->count - outline->skipped;
    bool flagged = all_flagged(outline), settled = outline->of_kind[FINDING_CLEAR] == count;
    const char *subject = phrase_count(pool, count, flagged ? "flagged regression" : outline_noun(outline));
    const char *quality = flagged ? "real" : "slower";
    const char *text = real ? phrase(pool, "%zu of %s %s %s", real, subject, real == 1 ? "is" : "are", quality)
                            : phrase(pool, "None of %s is %s%s", subject, settled ? "" : "shown to be ", quality);
    for (FindingKind open = FINDING_INCONCLUSIVE; open <= FINDING_NOT_MEASURED; open++) {
        size_t many = outline->of_kind[open] - (open == FINDING_NOT_MEASURED ? outline->skipped : 0);
        text = many ? phrase(pool, "%s, %zu %s", text, many, finding_verdict(open)) : text;
    }
    return text;
}

const char *outline_headline(const Outline *outline) {
    if (outline->count == 0)
        return headline_of_nothing(outline);
    if (outline->profiles_only)
        return "Where the samples moved between two profiles";
    if (outline->skipped == outline->count)
        return "No benchmark reaches the changed code";
    if (outline->count > 1 && outline->of_kind[FINDING_NOT_MEASURED] == outline->count)
        return is_stopped(outline)
                   ? headline_of_nothing(outline)
                   : phrase(outline->pool, "None of the %zu %ss was measured", outline->count, outline_noun(outline));
    const char *text = outline->count - outline->skipped == 1 ? headline_of_one(outline) : headline_of_many(outline);
    return is_stopped(outline) ? phrase(outline->pool, "%s (incomplete run)", text) : text;
}

const char *outline_stopped(const Outline *outline) {
    if (!is_stopped(outline))
        return "";
    Pool *pool = outline->pool;
    const json_t *error = json_object_get(outline->report, "error");
    const char *what =
        phrase(pool, "The run is incomplete (%s)", phrase_name(pool, json_get_text(outline->report, "status")));
    const char *message = json_get_text(error, "message");
    size_t length = message ? strcspn(message, "\n") : 0;
    length -= length > 0 && message[length - 1] == ':';
    what = phrase_join(pool, what, ": ",
                       phrase_clip(pool, phrase_take(pool, g_strndup(message ? message : "", length)), 600));
    return phrase_join(pool, what, ". Hint: ", json_get_text(error, "hint"));
}

const char *outline_quoted_log(const Outline *outline) {
    const char *message = json_get_text(json_object_get(outline->report, "error"), "message");
    const char *end = message && is_stopped(outline) ? strchr(message, '\n') : NULL;
    return end ? end + 1 : "";
}

const char *outline_missing_shards(const Outline *outline) {
    size_t i;
    const json_t *shard, *missing = json_object_get(outline->run, "missing_shards");
    const char *list = "";
    json_array_foreach(missing, i, shard)
        list = phrase_join(outline->pool, list, ", ", phrase_number(outline->pool, json_number_value(shard)));
    if (!*list)
        return "";
    bool one = json_array_size(missing) == 1;
    return phrase(outline->pool, "%s %s left no results, so %s benchmarks have no verdict.", one ? "Shard" : "Shards",
                  list, one ? "its" : "their");
}

const char *outline_skipped(const Outline *outline) {
    if (outline->skipped < 2)
        return outline->skipped ? "1 benchmark was skipped, since it reaches none of the changed code." : "";
    return phrase(outline->pool, "%s were skipped, since they reach none of the changed code.",
                  phrase_count(outline->pool, outline->skipped, "benchmark"));
}

const char *outline_spent(const Outline *outline) {
    const json_t *cost = json_object_get(outline->run, "cost");
    double amount = json_get_figure(cost, "amount");
    const char *money = isnan(amount) ? ""
                                      : phrase_join(outline->pool, phrase(outline->pool, "%.2f", amount), " ",
                                                    json_get_text(cost, "currency"));
    return phrase_join(outline->pool, phrase_duration(outline->pool, json_get_figure(outline->run, "seconds")), ", ",
                       money);
}

const char *outline_earlier(const Outline *outline, const json_t *earlier) {
    Pool *pool = outline->pool;
    const char *commit = json_get_text(earlier, "commit");
    const char *state = json_has_text(earlier, "state", "gone")      ? "is gone"
                        : json_has_text(earlier, "state", "remains") ? "remains"
                                                                     : "was not settled by this run";
    return phrase(pool, "The regression of %s%s %s.", phrase_name(pool, label_of(pool, earlier, LABEL_SHORT)),
                  commit ? phrase(pool, ", found at %s,", phrase_commit(pool, commit)) : "", state);
}

// "Label: 200 ns/op → 495 ns/op, +148% time per operation, from 3 pairs of forks."
static const char *measurement(Pool *pool, const char *label, const char *scores, const char *quantity,
                               const char *slowdown, const char *forks) {
    const char *text = phrase_join(pool, scores, ", ", *slowdown ? phrase(pool, "%s %s", quantity, slowdown) : "");
    return *text ? phrase(pool, "%s: %s.", label, phrase_join(pool, text, ", from ", forks)) : "";
}

const char *outline_triage(const Outline *outline, const json_t *benchmark) {
    Pool *pool = outline->pool;
    gint64 pairs = json_get_integer(benchmark, "pairs");
    return measurement(
        pool, "Triage", phrase_sides(pool, json_object_get(benchmark, "score"), json_get_text(benchmark, "unit")),
        outline_quantity(outline, benchmark), phrase_estimate(pool, benchmark, "slowdown", phrase_change),
        pairs > 0 ? phrase(pool, "%s of forks", phrase_count(pool, pairs, "pair")) : "");
}

const char *outline_profiled(const Outline *outline, const json_t *benchmark) {
    Pool *pool = outline->pool;
    const json_t *profiled = json_object_get(benchmark, "profiled"), *forks = json_object_get(profiled, "forks");
    gint64 base = json_get_integer(forks, "base"), head = json_get_integer(forks, "head");
    const char *counted = base == head
                              ? phrase(pool, "%s a side", phrase_count(pool, base, "fork"))
                              : phrase(pool, "%" G_GINT64_FORMAT " and %s", base, phrase_count(pool, head, "fork"));
    return measurement(pool, "Profiled",
                       phrase_sides(pool, json_object_get(profiled, "score"), json_get_text(benchmark, "unit")),
                       outline_quantity(outline, benchmark), phrase_change(pool, json_get_figure(profiled, "slowdown")),
                       base > 0 ? counted : "");
}

const char *outline_costs(const Outline *outline, const json_t *benchmark) {
    const json_t *scores = json_object_get(json_object_get(benchmark, "profiled"), "score");
    const char *unit = json_get_text(benchmark, "unit");
    if (!unit || !json_has_text(benchmark, "cost_unit", "ns/op"))
        return "";
    if (finding_is_scenario(benchmark))
        return "Costs are the time that the services' threads spend on a request, in the profiled forks.";
    double gap =
        jmh_ns_per_op(json_get_figure(scores, "head"), unit) - jmh_ns_per_op(json_get_figure(scores, "base"), unit);
    gint64 threads = json_get_integer(benchmark, "threads");
    if (!(gap > 0))
        return "";
    const char *text = phrase(outline->pool, "Costs come from the profiled forks, which differ by %s",
                              phrase_amount(outline->pool, gap, "ns/op"));
    if (threads < 2 || !g_str_has_prefix(unit, "ops/"))
        return phrase(outline->pool, "%s.", text);
    return phrase(outline->pool, "%s. They are one thread's time, and with %s at work that grew by %s.", text,
                  phrase_count(outline->pool, threads, "thread"),
                  phrase_amount(outline->pool, gap * (double)threads, "ns/op"));
}

const char *outline_changes(const Outline *outline) {
    size_t all = json_array_size(json_object_get(outline->report, "bytecode")), listed = outline->changes->len;
    const char *text = phrase(outline->pool, "%s changed", phrase_count(outline->pool, all, "method"));
    if (listed == all)
        return all > 0 ? text : "";
    return phrase(outline->pool, "%s, of which %s %s in a profile", text,
                  listed > 0 ? phrase_number(outline->pool, (double)listed) : "none", listed > 1 ? "are" : "is");
}

const char *outline_samples(const Outline *outline, const json_t *benchmark) {
    Pool *pool = outline->pool;
    const char *text = "", *side;
    json_t *totals;
    json_object_foreach(json_object_get(benchmark, "samples"), side, totals)
        if (json_get_figure(totals, "before") > 0)
            text = phrase_join(pool, text, ", ",
                               phrase(pool, "%s %s of %s", side, phrase_number(pool, json_get_figure(totals, "after")),
                                      phrase_number(pool, json_get_figure(totals, "before"))));
    return *text ? phrase(pool, "Samples compared, without those of the JVM, set-up and idle threads: %s.", text) : "";
}

static const char *repository_page(const Outline *outline, const char *kind, const char *commit) {
    const char *url = json_get_text(outline->run, "repository_url");
    bool sound =
        url && commit &&
        g_regex_match_simple("^https?://[\\w.:-]+(/[\\w.-]+)+$", url, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0) &&
        g_regex_match_simple("^[0-9a-f]{7,64}$", commit, G_REGEX_DOLLAR_ENDONLY, 0);
    return sound ? phrase(outline->pool, "%s/%s/%s", url, kind, commit) : NULL;
}

const char *outline_commit_url(const Outline *outline, const char *commit) {
    return repository_page(outline, "commit", commit);
}

const char *outline_line_url(const Outline *outline, const json_t *located) {
    const char *tree =
        repository_page(outline, "blob", json_get_text(json_object_get(outline->report, "head"), "commit"));
    const char *file = json_get_text(located, "file");
    // Uncommitted edits are on no web page, and ".." would lead out of the repository.
    if (!tree || !file || strstr(file, "..") || json_get_flag(outline->run, "dirty"))
        return NULL;
    g_autofree char *path = g_uri_escape_string(file, "/", FALSE);
    gint64 line = json_get_integer(located, "line");
    return line > 0 ? phrase(outline->pool, "%s/%s#L%" G_GINT64_FORMAT, tree, path, line)
                    : phrase(outline->pool, "%s/%s", tree, path);
}

static void add_fact(json_t *facts, const char *label, const char *text) {
    if (text && *text)
        json_array_append_new(facts, json_pack("{s:s, s:o}", "label", label, "text", json_text(text)));
}

json_t *outline_provenance(const Outline *outline) {
    Pool *pool = outline->pool;
    const json_t *host = json_object_get(outline->report, "host"), *step;
    gint64 cores = json_get_integer(host, "cores"), retries = json_get_integer(outline->run, "retries");
    const char *steps = "";
    size_t i;
    json_array_foreach(json_object_get(outline->run, "steps"), i, step)
        steps = phrase_join(pool, steps, ", ",
                            phrase_join(pool, json_get_text(step, "name"), " ",
                                        phrase_duration(pool, json_get_figure(step, "seconds"))));

    json_t *facts = json_array();
    const char *description = json_get_text(host, "description");
    add_fact(facts, "Host", description ? description : json_get_text(host, "target"));
    add_fact(facts, "CPU",
             phrase_join(pool, json_get_text(host, "cpu"), ", ", cores > 0 ? phrase_count(pool, cores, "core") : NULL));
    add_fact(facts, "JDK", json_get_text(host, "jdk"));
    add_fact(facts, "JMH", json_get_text(host, "jmh"));
    add_fact(facts, "Profiler", json_get_text(host, "profiler"));
    add_fact(facts, "jmhwhy", json_get_text(outline->run, "version"));
    add_fact(facts, "Run",
             phrase_join(pool, phrase_name(pool, json_get_text(outline->run, "id")), ", started ",
                         json_get_text(outline->run, "started")));
    add_fact(facts, "Steps", steps);
    add_fact(facts, "Retries", retries > 0 ? phrase_number(pool, (double)retries) : NULL);
    const char *command = json_get_text(outline->run, "command");
    add_fact(facts, "To repeat", command ? phrase(pool, "`%s`", command) : NULL);
    return facts;
}

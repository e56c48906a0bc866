#include "orchestrator/mcp/answers.h"

#include "analysis/stacks/methods.h"
#include "orchestrator/error.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Copies those members that `from` has, and returns `to`.
static json_t *with_members(json_t *to, const json_t *from, const char *const *keys) {
    for (; *keys; keys++)
        json_object_set(to, *keys, json_object_get(from, *keys));
    return to;
}

static json_t *describe_run(const ServedRun *run) {
    if (run->is_profile)
        return json_pack("{s:o, s:o, s:s}", "id", json_text(run->id), "path", json_text(run->folder), "kind",
                         "profile");
    json_t *about = json_pack("{s:o, s:o, s:s}", "id", json_text(run->id), "folder", json_text(run->folder), "headline",
                              outline_headline(run->outline));
    with_members(about, run->report, KEYS("status", "base", "head"));
    return with_members(about, run->outline->run, KEYS("repository", "pr", "selection", "started", "seconds", "cost"));
}

static json_t *describe_finding(const Finding *finding) {
    json_t *about = json_pack("{s:s}", "benchmark", finding->label);
    with_members(about, finding->benchmark, KEYS("verdict", "slowdown", "interval", "flagged_slowdown"));
    if (finding_is_scenario(finding->benchmark))
        json_object_set_new(about, "scenario",
                            with_members(json_object(), json_object_get(finding->benchmark, "scenario"),
                                         KEYS("throughput", "cpu", "failed")));
    if (finding->cause) {
        json_t *cause =
            with_members(json_object(), finding->cause, KEYS("category", "method", "file", "line", "summary"));
        json_object_set(cause, "proof", json_object_get(json_object_get(finding->cause, "proof"), "outcome"));
        json_object_set_new(about, "cause", cause);
    } else {
        with_members(about, finding->benchmark, KEYS("reason"));
    }
    return about;
}

json_t *answer_runs(Query *query, G_GNUC_UNUSED GError **err) {
    Span span = query_span(query, query->runs->len);
    json_t *runs = json_array();
    for (size_t i = span.first; i < span.end; i++) {
        ServedRun *run = &g_array_index(query->runs, ServedRun, i);
        g_autoptr(GError) problem = NULL;
        json_array_append_new(runs, query_open(run, &problem) ? describe_run(run)
                                                              : json_pack("{s:o, s:o}", "id", json_text(run->id),
                                                                          "error", json_text(problem->message)));
    }
    return json_pack("{s:o, s:o*}", "runs", runs, "runs_omitted",
                     span.end < query->runs->len ? json_integer((json_int_t)(query->runs->len - span.end)) : NULL);
}

static json_t *diagnosis_of_one(const Query *query, const ServedRun *run, GError **err) {
    const Finding *finding = query_finding(query, run, err);
    if (!finding)
        return NULL;
    json_t *benchmark = json_deep_copy(finding->benchmark);
    json_object_del(benchmark, "methods"); // another tool's answer
    json_object_del(benchmark, "forks");
    json_object_del(json_object_get(benchmark, "scenario"), "samples"); // the points of the page's charts
    json_object_del(json_object_get(benchmark, "scenario"), "metrics");
    return json_pack("{s:o, s:o}", "run", json_text(run->id), "benchmark", benchmark);
}

json_t *answer_diagnosis(Query *query, GError **err) {
    const ServedRun *run = query_run_or_profile(query, "run", err);
    if (!run)
        return NULL;
    if (run->is_profile)
        return answer_about_profile(query, run, err);
    if (json_get_text(query->arguments, "benchmark"))
        return diagnosis_of_one(query, run, err);
    g_autoptr(json_t) findings = json_array();
    for (size_t i = 0; i < run->outline->count; i++)
        json_array_append_new(findings, describe_finding(&run->outline->findings[i]));
    json_t *answer = describe_run(run);
    query_set_page(query, answer, "benchmarks", findings);
    return with_members(answer, run->report, KEYS("error", "host", "earlier", "warnings", "notes", "review"));
}

json_t *answer_bytecode(Query *query, GError **err) {
    const ServedRun *run = query_run(query, "run", err);
    if (!run)
        return NULL;
    const char *wanted = json_get_text(query->arguments, "method");
    const json_t *all = json_object_get(run->report, "bytecode");
    g_autoptr(json_t) changes = json_array();
    size_t i;
    json_t *change;
    json_array_foreach(all, i, change) {
        const char *name = json_get_text(change, "name");
        if (!wanted)
            json_array_append_new(changes, with_members(json_object(), change, KEYS("name", "change", "size")));
        else if (name && method_name_matches(name, wanted))
            json_array_append(changes, change);
    }
    json_t *answer =
        json_pack("{s:o, s:I}", "run", json_text(run->id), "changed_methods", (json_int_t)json_array_size(all));
    query_set_page(query, answer, "changes", changes);
    if (wanted && json_array_size(changes) == 0)
        json_object_set_new(answer, "note", json_string("No changed method has that name."));
    return answer;
}

static const Finding *counterpart(const Outline *outline, const Finding *finding) {
    for (const Finding *other = outline->findings; other < outline->findings + outline->count; other++) {
        bool same = true;
        for (const char *const *key = KEYS("name", "mode", "params"); *key && same; key++) {
            const json_t *a = json_object_get(finding->benchmark, *key), *b = json_object_get(other->benchmark, *key);
            same = a == b || json_equal(a, b);
        }
        if (same)
            return other;
    }
    return NULL;
}

static json_t *compare_findings(const Finding *in_run, const Finding *in_other) {
    return json_pack("{s:o*, s:o*}", "run", in_run ? describe_finding(in_run) : NULL, "other",
                     in_other ? describe_finding(in_other) : NULL);
}

json_t *answer_comparison(Query *query, GError **err) {
    const ServedRun *run = query_run(query, "run", err), *other = run ? query_run(query, "other", err) : NULL;
    if (!other)
        return NULL;
    if (run == other) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "`run` and `other` are both %s", run->id);
        return NULL;
    }
    g_autoptr(json_t) differing = json_array(), alike = json_array(), unpaired = json_array();
    for (size_t i = 0; i < run->outline->count; i++) {
        const Finding *finding = &run->outline->findings[i], *twin = counterpart(other->outline, finding);
        json_array_append_new(!twin                         ? unpaired
                              : twin->kind == finding->kind ? alike
                                                            : differing,
                              compare_findings(finding, twin));
    }
    for (size_t i = 0; i < other->outline->count; i++)
        if (!counterpart(run->outline, &other->outline->findings[i]))
            json_array_append_new(unpaired, compare_findings(NULL, &other->outline->findings[i]));

    json_t *answer = json_pack("{s:o, s:o, s:I}", "run", describe_run(run), "other", describe_run(other),
                               "verdicts_that_differ", (json_int_t)json_array_size(differing));
    json_array_extend(differing, alike);
    json_array_extend(differing, unpaired);
    query_set_page(query, answer, "benchmarks", differing);
    return answer;
}

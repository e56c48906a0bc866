#include "orchestrator/report/outcome.h"

#include "analysis/report/flame.h"
#include "analysis/report/report.h"
#include "orchestrator/actions/publish.h"
#include "orchestrator/cli.h"
#include "orchestrator/report/advice.h"
#include "orchestrator/report/causes.h"
#include "orchestrator/report/earlier.h"
#include "orchestrator/store/journal.h"
#include "orchestrator/store/runs.h"

void outcome_add_sentences(json_t *to, const json_t *from) {
    size_t i;
    json_t *sentence;
    json_array_foreach(from, i, sentence) {
        bool known = false;
        for (size_t n = 0; n < json_array_size(to); n++)
            known |= json_equal(json_array_get(to, n), sentence);
        if (!known)
            json_array_append(to, sentence);
    }
}

static void add_warnings(json_t *report, const GPtrArray *texts) {
    g_autoptr(json_t) warnings = json_texts(texts);
    outcome_add_sentences(json_object_get(report, "warnings"), warnings);
}

static json_t *remarks(const json_t *entries, const char *kind) {
    g_autoptr(json_t) all = json_array();
    json_t *distinct = json_array(), *entry;
    size_t i;
    json_array_foreach(entries, i, entry)
        if (json_has_text(entry, "event", kind) && json_get_text(entry, "text"))
            json_array_append(all, json_object_get(entry, "text"));
    outcome_add_sentences(distinct, all);
    return distinct;
}

// The newest such entry, if it is of the last attempt.
static const json_t *current(const Stored *stored, const char *event, const char *benchmark) {
    const json_t *entry = journal_last_of(stored->entries, event, benchmark);
    return json_get_figure(entry, "time") >= json_get_figure(journal_last(stored->entries, "attempt"), "time") ? entry
                                                                                                               : NULL;
}

void outcome_set_status(json_t *report, const GError *error) {
    json_object_update_new(report, status_to_json(error));
}

static void add_status(json_t *report, const Stored *stored) {
    const json_t *end = current(stored, "end", NULL);
    g_autoptr(GError) unended =
        g_error_new_literal(RUN_ERROR, RUN_ERROR_INTERRUPTED, "the run is still going, or was killed");
    outcome_set_status(report, unended);
    if (json_get_text(end, "status")) {
        json_object_set(report, "status", json_object_get(end, "status"));
        json_object_set(report, "error", json_object_get(end, "error"));
    }
}

static void add_step_time(json_t *steps, const json_t *entry) {
    size_t i;
    json_t *step;
    double seconds = json_number_value(json_object_get(entry, "seconds"));
    json_array_foreach(steps, i, step)
        if (json_equal(json_object_get(step, "name"), json_object_get(entry, "name"))) {
            json_object_set_new(step, "seconds", json_figure(json_get_figure(step, "seconds") + seconds));
            return;
        }
    json_array_append_new(steps, json_pack("{s:O?, s:f}", "name", json_object_get(entry, "name"), "seconds", seconds));
}

static json_t *describe_run(const Stored *stored, const json_t *subject) {
    const json_t *options = json_object_get(subject, "options");
    json_t *steps = json_array(), *entry;
    double seconds = 0, attempt = 0, began = json_get_figure(subject, "time");
    int retries = 0, shards = (int)json_get_integer(options, "shards"), pr = (int)json_get_integer(subject, "pr");
    bool ended = false; // the clean-up comes after the report, and must not change it
    size_t i;
    json_array_foreach(stored->entries, i, entry) {
        if (json_has_text(entry, "event", "attempt")) {
            seconds += attempt;
            began = json_get_figure(entry, "started");
            ended = false;
        }
        attempt = ended ? attempt : json_get_figure(entry, "time") - began;
        ended |= json_has_text(entry, "event", "end");
        retries += json_has_text(entry, "event", "retry");
        if (json_has_text(entry, "event", "step"))
            add_step_time(steps, entry);
    }
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_utc((gint64)json_number_value(json_object_get(subject, "time")));
    g_autofree char *started = start ? g_date_time_format_iso8601(start) : NULL;
    json_t *run =
        json_pack("{s:s, s:o?, s:o?, s:[], s:b, s:o, s:o, s:O?, s:i, s:o}", "version", JMHWHY_VERSION, "pr",
                  pr ? json_integer(pr) : NULL, "shard",
                  shards ? json_pack("{s:O?, s:i}", "index", json_object_get(options, "shard"), "count", shards) : NULL,
                  "missing_shards", "dirty", json_get_flag(options, "dirty"), "started", json_text(started), "seconds",
                  json_figure(seconds + attempt), "cost", json_object_get(journal_last(stored->entries, "end"), "cost"),
                  "retries", retries, "steps", steps);
    static const char *const COPIED[] = {"id", "command", "repository", "repository_url", "selection"};
    for (i = 0; i < G_N_ELEMENTS(COPIED); i++)
        json_object_set_new(run, COPIED[i], json_text(json_get_text(subject, COPIED[i])));
    return run;
}

static json_t *not_measured(const json_t *entry, const char *reason) {
    g_autoptr(Benchmark) benchmark = benchmark_from_json(entry);
    json_t *object = benchmark ? benchmark_to_json(benchmark) : json_pack("{s:n}", "name");
    json_object_update_new(object, json_pack("{s:s, s:o, s:n, s:n, s:i, s:[], s:[], s:[], s:n}", "verdict",
                                             "not_measured", "reason", json_text(reason), "slowdown", "interval",
                                             "pairs", 0, "causes", "concerns", "methods", "cost_unit"));
    return object;
}

static void note_failure(json_t *benchmark, const json_t *failure) {
    json_t *text = json_textf("It failed: %s", json_get_text(failure, "message"));
    if (json_has_text(benchmark, "verdict", "not_measured"))
        json_object_set_new(benchmark, "reason", text);
    else
        json_array_append_new(json_object_get(benchmark, "notes"), text);
}

static void note_jmh(json_t *report, const Side *side) {
    const JmhResult *result = side->forks->len ? ((const Fork *)side->forks->pdata[0])->result : NULL;
    if (result && result->jmh_version)
        json_object_set_new(json_object_get(report, "host"), "jmh", json_text(result->jmh_version));
}

static void add_benchmark(Outcome *outcome, const Stored *stored, const json_t *entry, Review *review) {
    const char *place = json_get_text(entry, "folder"), *reason = json_get_text(entry, "reason");
    g_autoptr(GError) problem = NULL;
    g_autoptr(Analysis) analysis = runs_place_is_inside(place) ? stored_analyse(stored, place, &problem) : NULL;
    const Analysed *analysed = analysis && analysis->benchmarks->len ? analysis->benchmarks->pdata[0] : NULL;
    if (problem && problem->domain != RUN_ERROR) // its folders are not there before its first fork
        reason = problem->message;
    json_t *benchmark = analysed ? json_incref(analysed->diagnosis->report)
                                 : not_measured(entry, reason ? reason : "The run ended before its first fork.");
    static const char *const COPIED[] = {"suite", "tier", "flagged_slowdown", "folder"};
    for (size_t i = 0; i < G_N_ELEMENTS(COPIED); i++)
        json_object_set(benchmark, COPIED[i], json_object_get(entry, COPIED[i]));
    if (place && current(stored, "failure", place))
        note_failure(benchmark, current(stored, "failure", place));
    if (analysed) {
        causes_apply_experiments(benchmark, analysed->diagnosis->suspects, stored, place);
        review_benchmark(review, benchmark, analysed);
        add_warnings(outcome->report, analysis->warnings);
        note_jmh(outcome->report, analysed->head);
    }
    json_array_append_new(json_object_get(outcome->report, "benchmarks"), benchmark);
    json_array_append_new(outcome->graphs, analysed ? flame_build(analysed->base, analysed->head) : json_null());
}

// Before the build, the flagged rows are all that is known. They are not yet split among shards.
static const json_t *benchmark_entries(const Stored *stored, const json_t *subject) {
    const json_t *chosen = journal_last(stored->entries, "benchmarks");
    if (chosen || json_get_integer(json_object_get(subject, "options"), "shards"))
        return json_object_get(chosen, "benchmarks");
    return json_object_get(subject, "rows");
}

Outcome *outcome_load(const char *folder, GError **err) {
    g_autoptr(Stored) stored = stored_open(folder, err);
    const json_t *subject = stored ? stored_subject(stored, err) : NULL;
    if (!subject)
        return NULL;
    const json_t *earlier = json_object_get(subject, "earlier"), *entry;
    Outcome *outcome = g_new(Outcome, 1);
    outcome->graphs = json_array();
    outcome->report = json_pack(
        "{s:i, s:n, s:n, s:{s:O}, s:{s:O}, s:o, s:O?, s:[], s:o, s:o, s:o, s:o, s:o}", "schema", 1, "status", "error",
        "base", "commit", json_object_get(subject, "base"), "head", "commit", json_object_get(subject, "head"), "run",
        describe_run(stored, subject), "host", json_object_get(journal_last(stored->entries, "host"), "host"),
        "benchmarks", "bytecode", stored->code ? code_to_json(stored->code) : json_array(), "earlier",
        json_is_array(earlier) ? json_deep_copy(earlier) : json_array(), "notes", remarks(stored->entries, "note"),
        "warnings", remarks(stored->entries, "warning"), "review", remarks(stored->entries, "review"));
    add_status(outcome->report, stored);
    add_warnings(outcome->report, stored->warnings);
    g_autoptr(Review) review = review_new(stored, json_object_get(outcome->report, "review"));
    size_t i;
    json_array_foreach(benchmark_entries(stored, subject), i, entry)
        add_benchmark(outcome, stored, entry, review);
    review_finish(review, json_object_get(outcome->report, "run"));
    earlier_settle(outcome->report);
    return outcome;
}

void outcome_free(Outcome *outcome) {
    if (!outcome)
        return;
    json_decref(outcome->report);
    json_decref(outcome->graphs);
    g_free(outcome);
}

void outcome_show(const Outcome *outcome, const char *folder, const GError *error) {
    g_autoptr(json_t) ended = json_copy(outcome->report);
    if (error)
        outcome_set_status(ended, error);
    g_autofree char *text = cli_wants_json() ? NULL : report_terminal(outcome->report, cli_colour(stdout));
    if (text)
        fputs(text, stdout);
    else
        cli_print_json(ended);
    fflush(stdout);
    g_autoptr(GError) problem = NULL;
    if (!actions_publish(outcome->report, json_get_text(ended, "status"), folder, &problem))
        cli_warn("%s", problem->message);
}

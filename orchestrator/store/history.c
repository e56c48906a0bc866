#include "orchestrator/store/history.h"

#include "analysis/report/report_json.h"
#include "orchestrator/files.h"

static const char *const REMARKS[] = {
    [REMARK_NOTE] = "note", [REMARK_WARNING] = "warning", [REMARK_RETRY] = "retry", [REMARK_ADVICE] = "review"};

bool store_add_attempt(RunStore *store, const Attempt *attempt, GError **err) {
    return journal_add(store->journal, "attempt",
                       json_pack("{s:f, s:o, s:o}", "started", attempt->started, "target", json_text(attempt->target),
                                 "options", saved_options_to_json(&attempt->options)),
                       err);
}

Attempt store_last_attempt(const RunStore *store) {
    const json_t *entry = journal_last(store->journal, "attempt");
    return (Attempt){json_get_figure(entry, "started"), json_get_text(entry, "target"),
                     saved_options_from_json(json_object_get(entry, "options"))};
}

// The newest such entry, if it is of the last attempt. `folder` may be NULL.
static const json_t *current(const RunStore *store, const char *event, const char *folder) {
    const json_t *entries = journal_entries(store->journal);
    for (size_t i = json_array_size(entries); i-- > 0;) {
        const json_t *entry = json_array_get(entries, i);
        if (json_has_text(entry, "event", "attempt"))
            break;
        if (json_has_text(entry, "event", event) && (!folder || json_has_text(entry, "benchmark", folder)))
            return entry;
    }
    return NULL;
}

bool store_add_remark(RunStore *store, RemarkKind kind, const char *text, GError **err) {
    return journal_add(store->journal, REMARKS[kind], json_pack("{s:o}", "text", json_text(text)), err);
}

GPtrArray *store_remarks(const RunStore *store, RemarkKind kind) {
    GPtrArray *texts = g_ptr_array_new();
    size_t i;
    const json_t *entry;
    json_array_foreach(journal_entries(store->journal), i, entry)
        if (json_has_text(entry, "event", REMARKS[kind]) && json_get_text(entry, "text"))
            g_ptr_array_add(texts, (char *)json_get_text(entry, "text"));
    return texts;
}

bool store_add_step(RunStore *store, StepTime step, GError **err) {
    return journal_add(store->journal, "step", json_pack("{s:s, s:f}", "name", step.name, "seconds", step.seconds),
                       err);
}

bool store_set_host(RunStore *store, const HostSummary *host, GError **err) {
    return journal_add(store->journal, "host", json_pack("{s:o}", "host", host_summary_to_json(host)), err);
}

HostSummary store_host(const RunStore *store) {
    const json_t *host = json_object_get(journal_last(store->journal, "host"), "host");
    return (HostSummary){.target = json_get_text(host, "target"),
                         .description = json_get_text(host, "description"),
                         .cpu = json_get_text(host, "cpu"),
                         .cores = (int)json_get_integer(host, "cores"),
                         .jdk = json_get_text(host, "jdk"),
                         .profiler = json_get_text(host, "profiler")};
}

bool store_set_chosen(RunStore *store, GPtrArray *rows, GError **err) {
    g_clear_pointer(&store->chosen, g_ptr_array_unref);
    store->chosen = g_ptr_array_ref(rows);
    return journal_add(store->journal, "benchmarks", json_pack("{s:o}", "benchmarks", rows_to_json(rows)), err);
}

const GPtrArray *store_chosen(RunStore *store) {
    if (!store->chosen)
        store->chosen = rows_from_json(json_object_get(journal_last(store->journal, "benchmarks"), "benchmarks"));
    return store->chosen;
}

bool store_set_diagnosed(RunStore *store, const char *folder, GError **err) {
    return journal_add(store->journal, "diagnosed", json_pack("{s:s}", "benchmark", folder), err);
}

bool store_is_diagnosed(const RunStore *store, const char *folder) {
    return journal_last_of(store->journal, "diagnosed", folder);
}

bool store_set_failure(RunStore *store, const char *folder, const char *message, GError **err) {
    return journal_add(store->journal, "failure",
                       json_pack("{s:s, s:o}", "benchmark", folder, "message", json_text(message)), err);
}

const char *store_failure(const RunStore *store, const char *folder) {
    return json_get_text(current(store, "failure", folder), "message");
}

bool store_set_end(RunStore *store, Ending ending, Price cost, GError **err) {
    json_t *entry = json_object();
    ending_to_json(ending, entry);
    json_object_set_new(entry, "cost", price_to_json(cost));
    return journal_add(store->journal, "end", entry, err);
}

Ending store_ending(const RunStore *store) {
    const json_t *end = current(store, "end", NULL), *error = json_object_get(end, "error");
    return (Ending){json_get_text(end, "status"), json_get_text(error, "message"), json_get_text(error, "hint")};
}

Price store_cost(const RunStore *store) {
    const json_t *cost = json_object_get(journal_last(store->journal, "end"), "cost");
    return (Price){json_get_figure(cost, "amount"), json_get_text(cost, "currency")};
}

// A step that several attempts took is listed once.
static void add_step_time(GArray *steps, const json_t *entry) {
    StepTime taken = {json_get_text(entry, "name"), json_number_value(json_object_get(entry, "seconds"))};
    for (guint i = 0; i < steps->len; i++)
        if (g_strcmp0(g_array_index(steps, StepTime, i).name, taken.name) == 0) {
            g_array_index(steps, StepTime, i).seconds += taken.seconds;
            return;
        }
    g_array_append_val(steps, taken);
}

static void add_times(const RunStore *store, RunFacts *facts) {
    double attempt = 0, began = store->record.time;
    bool ended = false; // the clean-up comes after the report, and must not change it
    size_t i;
    const json_t *entry;
    json_array_foreach(journal_entries(store->journal), i, entry) {
        if (json_has_text(entry, "event", "attempt")) {
            facts->seconds += attempt;
            began = json_get_figure(entry, "started");
            ended = false;
        }
        attempt = ended ? attempt : json_get_figure(entry, "time") - began;
        ended |= json_has_text(entry, "event", "end");
        facts->retries += json_has_text(entry, "event", "retry");
        if (json_has_text(entry, "event", "step"))
            add_step_time(facts->steps, entry);
    }
    facts->seconds += attempt;
}

// The deepest is benchmarks/NAME/proof/01/patched/triage-01.failed/fork.log.
static void add_failed_forks(const RunStore *store, const char *place, int depth, GStrvBuilder *logs) {
    g_autofree char *folder = g_build_filename(store->folder, place, NULL);
    g_auto(GStrv) names = folder_list(folder);
    for (char **name = names; *name; name++) {
        bool failed = g_str_has_suffix(*name, ".failed");
        g_autofree char *path = g_build_filename(place, *name, failed ? "fork.log" : NULL, NULL);
        if (failed)
            g_strv_builder_add(logs, path);
        else if (depth > 1)
            add_failed_forks(store, path, depth - 1, logs);
    }
}

// Those of a proof's compilations are left out: the search expects many of these to fail.
static GStrv list_logs(const RunStore *store) {
    g_autoptr(GStrvBuilder) logs = g_strv_builder_new();
    add_failed_forks(store, "benchmarks", 5, logs);
    g_autofree char *folder = store_logs_folder(store);
    g_auto(GStrv) names = folder_list(folder);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename("logs", *name, NULL);
        if (!g_str_has_prefix(*name, "javac-"))
            g_strv_builder_add(logs, path);
    }
    return g_strv_builder_end(logs);
}

void store_describe_run(const RunStore *store, RunFacts *facts) {
    const RunRecord *record = &store->record;
    *facts = (RunFacts){.id = record->id,
                        .command = record->command,
                        .selection = record->selection,
                        .repository = record->repository,
                        .repository_url = record->repository_url,
                        .pr = record->pr,
                        .shard = record->options.shard,
                        .shards = record->options.shards,
                        .missing_shards = facts->missing_shards,
                        .dirty = record->options.dirty,
                        .started = record->time,
                        .cost = store_cost(store),
                        .steps = facts->steps,
                        .logs = list_logs(store)};
    add_times(store, facts);
}

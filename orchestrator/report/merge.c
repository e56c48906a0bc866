#include "orchestrator/report/merge.h"

#include "orchestrator/error.h"
#include "orchestrator/report/earlier.h"

#include <math.h>

static json_t *run_of(const Outcome *outcome) {
    return json_object_get(outcome->report, "run");
}

static gint64 shard_of(const Outcome *outcome, const char *key) {
    return json_get_integer(json_object_get(run_of(outcome), "shard"), key);
}

static bool agree(const json_t *one, const json_t *other, const char *key) {
    return json_equal(json_object_get(one, key), json_object_get(other, key));
}

static const char *misfit(const Outcome *first, const Outcome *part, const Outcome **by_index) {
    gint64 index = shard_of(part, "index"), count = shard_of(part, "count");
    if (index < 1 || index > count || count > MOST_SHARDS)
        return "is not a shard";
    if (!agree(first->report, part->report, "base") || !agree(first->report, part->report, "head"))
        return "measured other commits than the first";
    if (count != shard_of(first, "count") || !agree(run_of(first), run_of(part), "selection"))
        return "is a shard of another split than the first";
    return by_index[index] ? "repeats a shard that is already given" : NULL;
}

// Shards run side by side, so their costs add up and their times do not.
static void add_figures(json_t *run, const json_t *other) {
    json_t *cost = json_object_get(run, "cost");
    json_object_set_new(run, "seconds",
                        json_figure(fmax(json_get_figure(run, "seconds"), json_get_figure(other, "seconds"))));
    json_object_set_new(run, "retries",
                        json_integer(json_get_integer(run, "retries") + json_get_integer(other, "retries")));
    double amount = json_get_figure(json_object_get(other, "cost"), "amount");
    if (!json_is_object(cost))
        json_object_set_new(run, "cost", json_deep_copy(json_object_get(other, "cost")));
    else if (!isnan(amount))
        json_object_set_new(cost, "amount", json_figure(json_get_figure(cost, "amount") + amount));
}

static void absorb(Outcome *whole, const Outcome *part) {
    static const char *const SENTENCES[] = {"notes", "warnings", "review"};
    for (size_t i = 0; i < G_N_ELEMENTS(SENTENCES); i++)
        outcome_add_sentences(json_object_get(whole->report, SENTENCES[i]),
                              json_object_get(part->report, SENTENCES[i]));
    json_array_extend(json_object_get(whole->report, "benchmarks"), json_object_get(part->report, "benchmarks"));
    json_array_extend(whole->graphs, part->graphs);
    add_figures(run_of(whole), run_of(part));
    if (json_array_size(json_object_get(whole->report, "bytecode")) == 0)
        json_object_set(whole->report, "bytecode", json_object_get(part->report, "bytecode"));
    if (json_has_text(whole->report, "status", "complete")) {
        json_object_set(whole->report, "status", json_object_get(part->report, "status"));
        json_object_set(whole->report, "error", json_object_get(part->report, "error"));
    }
}

// It stopped before it knew which benchmarks are its own.
static bool ended_empty(const Outcome *part) {
    return !json_has_text(part->report, "status", "complete") &&
           json_array_size(json_object_get(part->report, "benchmarks")) == 0;
}

Outcome *merge_outcomes(const GPtrArray *parts, GError **err) {
    const Outcome *by_index[MOST_SHARDS + 1] = {0};
    for (guint i = 0; i < parts->len; i++) {
        const Outcome *part = parts->pdata[i];
        const char *fault = misfit(parts->pdata[0], part, by_index);
        if (fault) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "only the shards of one run can be merged, and run %s %s",
                        json_get_text(run_of(part), "id"), fault);
            return NULL;
        }
        by_index[shard_of(part, "index")] = part;
    }
    Outcome *whole = g_new0(Outcome, 1);
    json_t *missing = json_array();
    gint64 count = shard_of(parts->pdata[0], "count");
    for (gint64 index = 1; index <= count; index++) {
        if (!by_index[index] || ended_empty(by_index[index]))
            json_array_append_new(missing, json_integer(index));
        if (by_index[index] && whole->report)
            absorb(whole, by_index[index]);
        else if (by_index[index])
            *whole = (Outcome){json_deep_copy(by_index[index]->report), json_copy(by_index[index]->graphs)};
    }
    json_object_update_new(run_of(whole), json_pack("{s:n, s:o}", "shard", "missing_shards", missing));
    if (parts->len < count) {
        g_autoptr(GError) error = g_error_new(RUN_ERROR, RUN_ERROR_MISSING_SHARD, "%zu of %d shards left no results",
                                              json_array_size(missing), (int)count);
        outcome_set_status(whole->report, error);
    }
    earlier_settle(whole->report);
    return whole;
}

#include "orchestrator/report/merge.h"

#include "orchestrator/error.h"
#include "orchestrator/status.h"

#include <math.h>

static const char *misfit(const Report *first, const Report *part, Report *const *by_index) {
    const RunFacts *run = &part->run;
    if (run->shard < 1 || run->shard > run->shards || run->shards > MOST_SHARDS)
        return "is not a shard";
    if (!g_str_equal(first->commits[ARM_BASE], part->commits[ARM_BASE]) ||
        !g_str_equal(first->commits[ARM_HEAD], part->commits[ARM_HEAD]))
        return "measured other commits than the first";
    if (run->shards != first->run.shards || !g_str_equal(first->run.selection, run->selection))
        return "is a shard of another split than the first";
    return by_index[run->shard] ? "repeats a shard that is already given" : NULL;
}

// Shards run side by side, so their costs add up and their times do not.
static void add_figures(RunFacts *run, const RunFacts *other) {
    run->seconds = fmax(run->seconds, other->seconds);
    run->retries += other->retries;
    if (!run->cost.currency)
        run->cost = other->cost;
    else if (other->cost.currency && !isnan(other->cost.amount))
        run->cost.amount += other->cost.amount;
}

static void absorb(Report *whole, Report *part) {
    report_add_sentences(whole, whole->notes, part->notes);
    report_add_sentences(whole, whole->warnings, part->warnings);
    report_add_sentences(whole, whole->advice, part->advice);
    while (part->benchmarks->len > 0)
        g_ptr_array_add(whole->benchmarks, g_ptr_array_steal_index(part->benchmarks, 0));
    g_autoptr(GList) sampled = g_hash_table_get_keys(part->sampled);
    for (const GList *name = sampled; name; name = name->next)
        g_hash_table_add(whole->sampled, (char *)report_keep(whole, name->data));
    add_figures(&whole->run, &part->run);
    if (!whole->code)
        whole->code = part->code;
    if (!whole->ending.message)
        report_set_ending(whole, part->ending);
}

// It stopped before it knew which benchmarks are its own.
static bool ended_empty(const Report *part) {
    return part->ending.message && part->benchmarks->len == 0;
}

Report *merge_reports(const GPtrArray *parts, GError **err) {
    Report *by_index[MOST_SHARDS + 1] = {0}, *whole = parts->pdata[0];
    for (guint i = 0; i < parts->len; i++) {
        Report *part = parts->pdata[i];
        const char *fault = misfit(parts->pdata[0], part, by_index);
        if (fault) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "only the shards of one run can be merged, and run %s %s",
                        part->run.id, fault);
            return NULL;
        }
        by_index[part->run.shard] = part;
        whole = part->run.shard < whole->run.shard ? part : whole;
    }
    int count = whole->run.shards;
    for (int index = 1; index <= count; index++) {
        if (!by_index[index] || ended_empty(by_index[index]))
            g_array_append_val(whole->run.missing_shards, index);
        if (by_index[index] && by_index[index] != whole)
            absorb(whole, by_index[index]);
    }
    whole->run.shard = whole->run.shards = 0;
    g_clear_pointer(&whole->run.logs, g_strfreev);
    if (parts->len < (guint)count) {
        g_autoptr(GError) error = g_error_new(RUN_ERROR, RUN_ERROR_MISSING_SHARD, "%u of %d shards left no results",
                                              whole->run.missing_shards->len, count);
        report_set_ending(whole, status_ending(error));
    }
    report_settle_earlier(whole);
    return whole;
}

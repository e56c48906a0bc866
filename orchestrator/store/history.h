// How a run went: its attempts, steps, remarks, host, benchmarks and end. Each is written and read back here.
#pragma once

#include "analysis/model/report.h"
#include "orchestrator/store/store.h"

// A start or a resumption.
typedef struct {
    double started; // Unix seconds
    const char *target;
    SavedOptions options;
} Attempt;

bool store_add_attempt(RunStore *store, const Attempt *attempt, GError **err);
Attempt store_last_attempt(const RunStore *store);

// A sentence for the report. Advice proposes an edit to the configuration.
typedef enum { REMARK_NOTE, REMARK_WARNING, REMARK_RETRY, REMARK_ADVICE } RemarkKind;

bool store_add_remark(RunStore *store, RemarkKind kind, const char *text, GError **err);
GPtrArray *store_remarks(const RunStore *store, RemarkKind kind); // the caller frees the array

bool store_add_step(RunStore *store, StepTime step, GError **err);

bool store_set_host(RunStore *store, const HostSummary *host, GError **err);
HostSummary store_host(const RunStore *store);

// The benchmarks that the flagged rows or the selection came to. Takes a reference to the array of Row.
bool store_set_chosen(RunStore *store, GPtrArray *rows, GError **err);
const GPtrArray *store_chosen(RunStore *store); // NULL before the build

// These name a benchmark by its folder.
bool store_set_diagnosed(RunStore *store, const char *folder, GError **err);
bool store_is_diagnosed(const RunStore *store, const char *folder);
bool store_set_failure(RunStore *store, const char *folder, const char *message, GError **err);
const char *store_failure(const RunStore *store, const char *folder); // in the last attempt, or NULL

// `cost` is that of all attempts.
bool store_set_end(RunStore *store, Ending ending, Price cost, GError **err);
Ending store_ending(const RunStore *store); // its status is NULL if the last attempt has not ended
Price store_cost(const RunStore *store);

// Fills in the facts. Their arrays must be there, and empty.
void store_describe_run(const RunStore *store, RunFacts *facts);

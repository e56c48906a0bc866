#include "analysis/report/benchmark_json.h"

#include "analysis/bytecode/code.h"

#include <math.h>

static json_t *sides_to_json(Sides sides) {
    return json_pack("{s:o, s:o}", "base", json_figure(sides.base), "head", json_figure(sides.head));
}

static json_t *interval_to_json(double low, double high) {
    return isfinite(low + high) ? json_pack("[f, f]", low, high) : json_null();
}

static json_t *growth_interval(double amount, double margin) {
    return interval_to_json(amount - margin, amount + margin);
}

static json_t *proof_to_json(const Experiment *experiment) {
    const Proof *proof = &experiment->proof;
    return json_pack("{s:o, s:s, s:o, s:o, s:o}", "experiment", json_text(experiment->description), "outcome",
                     proof_outcome_name(proof->outcome), "recovered", json_figure(proof->recovered), "interval",
                     interval_to_json(proof->low, proof->high), "reason", json_text(proof->reason));
}

static void add_host_effect(json_t *object, const HostEffect *effect) {
    if (effect->slope > 0)
        json_object_set_new(
            object, "host_effect",
            json_pack("{s:o, s:o}", "slope", json_figure(effect->slope), "speed", json_figure(effect->speed)));
}

static json_t *experiments_to_json(const GPtrArray *experiments) {
    json_t *array = json_array();
    for (guint i = 0; i < experiments->len; i++) {
        const Experiment *experiment = experiments->pdata[i];
        json_t *object = proof_to_json(experiment), *forks = json_object();
        for (Arm arm = 0; arm < ARM_COUNT; arm++) {
            json_t *times = json_array();
            for (size_t n = 0; n < series_count(&experiment->arms[arm]); n++)
                json_array_append_new(
                    times, json_figure(series_time_at_mean_speed(&experiment->arms[arm], n, &experiment->host)));
            json_object_set_new(forks, arm_name(arm), times);
        }
        json_object_set_new(object, "forks", forks);
        add_host_effect(object, &experiment->host);
        if (experiment->variant.kind == VARIANT_COMMIT)
            json_object_set_new(object, "commit", json_text(experiment->variant.commit));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *cause_proof_to_json(const Cause *cause, const char *unproved) {
    if (!cause->experiment)
        return json_pack("{s:s?, s:s, s:n, s:s*}", "experiment", cause->bisected ? "bisecting the commits" : NULL,
                         "outcome", proof_outcome_name(cause_outcome(cause)), "recovered", "reason",
                         cause->bisected ? NULL : unproved);
    json_t *proof = proof_to_json(cause->experiment);
    if (cause->narrowed != NARROWED_NOT)
        json_object_set_new(proof, "narrowed_by",
                            json_string(cause->narrowed == NARROWED_BY_EXPERIMENT ? "experiment" : "evidence"));
    return proof;
}

// `unproved` is NULL where no experiment is ever made.
static json_t *causes_to_json(const GPtrArray *causes, const char *unproved) {
    json_t *array = json_array();
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        const CodePlace *place = &cause->place;
        json_t *object =
            json_pack("{s:s, s:o, s:o, s:o, s:o, s:o?, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "category",
                      category_name(cause->category), "summary", json_text(cause->summary), "method",
                      json_text(cause->method), "hot_method", json_text(cause->hot_method), "file",
                      json_text(place->file), "line", place->line ? json_integer(place->line) : NULL, "commit",
                      json_text(place->commit), "hunk", json_text(place->hunk), "dependency",
                      code_dependency_to_json(cause->dependency), "share", json_figure(cause->share), "cost",
                      json_figure(cause->cost), "interval", growth_interval(cause->cost, cause->margin), "evidence",
                      json_texts(cause->evidence), "fix", json_text(cause->fix));
        if (unproved)
            json_object_set_new(object, "proof", cause_proof_to_json(cause, unproved));
        if (cause->experiment && cause_outcome(cause) == PROOF_CONFIRMED)
            json_object_update_new(object,
                                   json_pack("{s:o, s:o}", "patch", json_text(cause->experiment->patch),
                                             "dependency_patch", json_text(cause->experiment->dependency_patch)));
        if (cause->jit_test)
            json_object_set_new(object, "jit_proof", proof_to_json(cause->jit_test));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *callees_to_json(const GArray *callees) {
    json_t *array = json_array();
    for (guint i = 0; i < callees->len; i++) {
        const CalleeCost *callee = &g_array_index(callees, CalleeCost, i);
        json_array_append_new(array, json_pack("{s:o, s:o}", "name", json_text(callee->name), "inclusive",
                                               sides_to_json(callee->inclusive)));
    }
    return array;
}

static json_t *methods_to_json(const GArray *methods) {
    static const char *const CHANGES[] = {[COST_SAME] = "same",
                                          [COST_NEW] = "new",
                                          [COST_VANISHED] = "vanished",
                                          [COST_GREW] = "grew",
                                          [COST_SHRANK] = "shrank"};
    json_t *array = json_array();
    for (guint i = 0; i < methods->len; i++) {
        const MethodCost *method = &g_array_index(methods, MethodCost, i);
        json_array_append_new(
            array, json_pack("{s:o, s:o, s:o, s:o, s:s, s:b, s:b, s:o*}", "name", json_text(method->name), "self",
                             sides_to_json(method->self), "inclusive", sides_to_json(method->inclusive), "interval",
                             growth_interval(method->self.head - method->self.base, method->margin), "change",
                             CHANGES[method->change], "changed_file", method->changed_file, "watched", method->watched,
                             "children", method->callees ? callees_to_json(method->callees) : NULL));
        if (method->file)
            json_object_update_new(json_array_get(array, i), json_pack("{s:o, s:I}", "file", json_text(method->file),
                                                                       "line", (json_int_t)method->line));
    }
    return array;
}

static void add_scores(json_t *object, const Diagnosis *diagnosis) {
    json_t *forks = json_array();
    for (guint i = 0; i < diagnosis->forks->len; i++) {
        const ForkScore *fork = &g_array_index(diagnosis->forks, ForkScore, i);
        json_array_append_new(forks, json_pack("{s:s, s:s, s:o, s:o, s:b, s:O?}", "side", arm_name(fork->side), "kind",
                                               fork->event == EVENT_NONE ? "triage" : event_name(fork->event), "score",
                                               json_figure(fork->score), "ns_per_op", json_figure(fork->ns_per_op),
                                               "disturbed", fork->disturbed, "record", fork->record));
    }
    json_object_set_new(object, "unit", json_text(diagnosis->unit));
    json_object_set_new(object, "score", sides_to_json(diagnosis->score));
    json_object_set_new(object, "forks", forks);
    add_host_effect(object, &diagnosis->host);
    if (diagnosis->profiled.forks[ARM_BASE] > 0)
        json_object_set_new(object, "profiled",
                            json_pack("{s:{s:i, s:i}, s:o, s:o}", "forks", "base", diagnosis->profiled.forks[ARM_BASE],
                                      "head", diagnosis->profiled.forks[ARM_HEAD], "score",
                                      sides_to_json(diagnosis->profiled.score), "slowdown",
                                      json_figure(diagnosis->profiled.slowdown)));
}

static void add_buckets(json_t *object, const Diagnosis *diagnosis) {
    json_t *buckets = json_array();
    for (guint i = 0; i < diagnosis->buckets->len; i++) {
        const BucketCost *bucket = &g_array_index(diagnosis->buckets, BucketCost, i);
        json_t *entry =
            json_pack("{s:s, s:o, s:b}", "name", bucket->name, "interval",
                      growth_interval(bucket->cost.head - bucket->cost.base, bucket->margin), "scored", bucket->scored);
        json_object_update_new(entry, sides_to_json(bucket->cost));
        json_array_append_new(buckets, entry);
    }
    json_object_set_new(object, "buckets", buckets);
    Sides all = diagnosis->all_samples, kept = diagnosis->kept_samples;
    json_object_set_new(object, "samples",
                        json_pack("{s:{s:o, s:o}, s:{s:o, s:o}}", "base", "before", json_figure(all.base), "after",
                                  json_figure(kept.base), "head", "before", json_figure(all.head), "after",
                                  json_figure(kept.head)));
}

static void add_row(json_t *object, const Row *row) {
    json_object_update_new(object, json_pack("{s:o, s:o, s:o, s:o}", "suite", json_text(row->suite), "tier",
                                             json_text(row->tier), "flagged_slowdown",
                                             json_figure(row->flagged_slowdown), "folder", json_text(row->folder)));
}

json_t *benchmark_report_to_json(const BenchmarkReport *benchmark) {
    const Diagnosis *diagnosis = benchmark->diagnosis;
    const Triage *triage = &diagnosis->triage;
    json_t *object = diagnosis->benchmark ? benchmark_to_json(diagnosis->benchmark)
                                          : json_pack("{s:n, s:{}, s:n}", "name", "params", "mode");
    json_object_update_new(
        object,
        json_pack("{s:s, s:o, s:o, s:o, s:I, s:o, s:o, s:o*, s:o*, s:o, s:o}", "verdict", verdict_name(triage->verdict),
                  "reason", json_text(diagnosis->reason), "slowdown", json_figure(triage->slowdown), "interval",
                  interval_to_json(triage->low, triage->high), "pairs", (json_int_t)triage->pairs, "causes",
                  causes_to_json(diagnosis->causes, benchmark->unproved), "concerns",
                  causes_to_json(diagnosis->concerns, NULL), "notes",
                  diagnosis->forks ? json_texts(diagnosis->notes) : NULL, "unexplained",
                  diagnosis->forks ? json_figure(diagnosis->unexplained) : NULL, "methods",
                  methods_to_json(diagnosis->methods), "cost_unit", json_text(diagnosis->cost_unit)));
    if (diagnosis->forks)
        add_scores(object, diagnosis);
    if (diagnosis->cost_unit)
        add_buckets(object, diagnosis);
    if (benchmark->threads > 0)
        json_object_set_new(object, "threads", json_integer(benchmark->threads));
    if (benchmark->scenario)
        json_object_set(object, "scenario", benchmark->scenario);
    if (benchmark->row)
        add_row(object, benchmark->row);
    if (benchmark->experiments)
        json_object_set_new(object, "experiments", experiments_to_json(benchmark->experiments));
    return object;
}

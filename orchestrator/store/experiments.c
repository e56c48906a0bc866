#include "orchestrator/store/experiments.h"

#include <math.h>

static void experiment_free(void *data) {
    Experiment *experiment = data;
    json_decref(experiment->record);
    g_free(experiment->place);
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        series_clear(&experiment->arms[arm]);
    g_free(experiment);
}

static Experiment *experiment_new(const Stored *stored, const char *place, guint number) {
    Experiment *experiment = g_new0(Experiment, 1);
    experiment->record = json_object();
    experiment->place = g_strdup_printf("%s/proof/%02u", place, number);
    for (Arm arm = 0; arm < ARM_COUNT; arm++)
        experiment->arms[arm] = stored_series(stored, experiment->place, arm, "fork");
    return experiment;
}

GPtrArray *experiments_load(const Stored *stored, const json_t *entries, const char *place) {
    GPtrArray *experiments = g_ptr_array_new_with_free_func(experiment_free);
    size_t i;
    json_t *entry;
    json_array_foreach(entries, i, entry) {
        gint64 number = json_get_integer(entry, "number");
        if (!json_has_text(entry, "event", "experiment") || !json_has_text(entry, "benchmark", place))
            continue;
        if (number == experiments->len + 1)
            g_ptr_array_add(experiments, experiment_new(stored, place, experiments->len + 1));
        if (number >= 1 && number <= experiments->len)
            json_object_update(((Experiment *)experiments->pdata[number - 1])->record, entry);
    }
    for (i = 0; i < experiments->len; i++)
        experiment_judge(experiments->pdata[i], stored->config);
    return experiments;
}

void experiment_judge(Experiment *experiment, const Config *config) {
    const char *not_run = json_get_text(experiment->record, "not_run");
    const Series *arms = experiment->arms;
    Rounds rounds = {
        .base = (const double *)arms[ARM_BASE].times->data,
        .head = (const double *)arms[ARM_HEAD].times->data,
        .patched = (const double *)arms[ARM_PATCHED].times->data,
        .rounds = series_count(&arms[ARM_PATCHED]),
        .max_rounds = config->proof.max_rounds,
        .share = json_get_figure(experiment->record, "share"),
    };
    for (Arm arm = 0; arm < ARM_PATCHED; arm++)
        rounds.rounds = MIN(rounds.rounds, series_count(&arms[arm]));
    experiment->proof = not_run ? (Proof){.final = true, .recovered = NAN, .low = NAN, .high = NAN, .reason = not_run}
                                : proof_judge(&rounds);
}

bool experiment_is(const Experiment *experiment, const char *kind) {
    return json_has_text(experiment->record, "kind", kind);
}

// Two packages may each have a Buf.class, so the first entry tells them apart.
json_t *experiments_unit_to_json(const CodeUnit *unit) {
    return json_pack("{s:o, s:o}", "name", json_text(unit->name), "entry",
                     json_text(unit->entries->len ? unit->entries->pdata[0] : NULL));
}

bool experiment_restores(const Experiment *experiment, const CodeUnit *unit) {
    g_autoptr(json_t) wanted = experiments_unit_to_json(unit);
    size_t i;
    const json_t *restored;
    json_array_foreach(json_object_get(experiment->record, "units"), i, restored)
        if (json_equal(restored, wanted))
            return true;
    return false;
}

GPtrArray *experiment_units(const Experiment *experiment, const CodeDiff *code) {
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; code && i < code_units(code)->len; i++)
        if (experiment_restores(experiment, code_units(code)->pdata[i]))
            g_ptr_array_add(units, code_units(code)->pdata[i]);
    return units;
}

const Experiment *experiments_find(const GPtrArray *experiments, const char *key, const char *value) {
    for (guint i = 0; i < experiments->len; i++)
        if (json_has_text(((const Experiment *)experiments->pdata[i])->record, key, value))
            return experiments->pdata[i];
    return NULL;
}

const CodeUnit *experiments_unit_of(const CodeDiff *code, const json_t *cause) {
    const char *method = json_get_text(cause, "method");
    const CodeUnit *found = code && method ? code_unit_of(code, method) : NULL;
    for (guint i = 0; code && !found && i < code_units(code)->len; i++) {
        const CodeUnit *unit = code_units(code)->pdata[i];
        if (unit->dependency ? json_has_text(json_object_get(cause, "dependency"), "name", unit->dependency->name)
                             : !method && json_has_text(cause, "file", unit->place.file))
            found = unit;
    }
    return found;
}

json_t *experiment_to_json(const Experiment *experiment) {
    const Proof *proof = &experiment->proof;
    return json_pack("{s:O?, s:s, s:o, s:o?, s:o}", "experiment", json_object_get(experiment->record, "experiment"),
                     "outcome", proof_outcome_name(proof->outcome), "recovered", json_figure(proof->recovered),
                     "interval",
                     isnan(proof->low) ? NULL : json_pack("[o, o]", json_figure(proof->low), json_figure(proof->high)),
                     "reason", json_text(proof->reason));
}

#include "orchestrator/store/stored.h"

#include "orchestrator/config/filters.h"
#include "orchestrator/error.h"
#include "orchestrator/store/journal.h"

Stored *stored_open(const char *folder, GError **err) {
    g_autoptr(Stored) stored = g_new0(Stored, 1);
    g_autofree char *settings = g_build_filename(folder, STORED_SETTINGS, NULL);
    g_autofree char *filters = g_build_filename(folder, STORED_FILTERS, NULL);
    stored->folder = g_strdup(folder);
    stored->warnings = g_ptr_array_new_with_free_func(g_free);
    if (!(stored->entries = journal_read(folder, err)) || !(stored->config = config_load(settings, NULL, err)) ||
        !(stored->filters = filters_load(filters, NULL, err)))
        return NULL;
    g_autofree char *base = g_build_filename(folder, "code", "base", NULL);
    g_autofree char *head = g_build_filename(folder, "code", "head", NULL);
    if (g_file_test(base, G_FILE_TEST_IS_DIR) && g_file_test(head, G_FILE_TEST_IS_DIR))
        stored->code = analyse_code(base, head, stored->warnings);
    return g_steal_pointer(&stored);
}

void stored_free(Stored *stored) {
    if (!stored)
        return;
    g_free(stored->folder);
    json_decref(stored->entries);
    g_clear_pointer(&stored->config, config_free);
    g_clear_pointer(&stored->filters, filters_free);
    g_clear_pointer(&stored->code, code_free);
    g_ptr_array_unref(stored->warnings);
    g_free(stored);
}

Series stored_series(const Stored *stored, const char *place, Arm arm, const char *kind) {
    return series_load(g_build_filename(stored->folder, place, arm_name(arm), NULL), kind);
}

Analysis *stored_analyse(const Stored *stored, const char *place, GError **err) {
    Series sides[] = {stored_series(stored, place, ARM_BASE, "triage"),
                      stored_series(stored, place, ARM_HEAD, "triage")};
    Triage triage = series_triage(&stored->config->triage.rule, sides);
    AnalyseOptions options = {DIAGNOSIS_OPTIONS_DEFAULT, stored->filters, stored->code};
    options.diagnosis.rule = stored->config->triage.rule;
    options.diagnosis.triage = &triage;
    options.diagnosis.watch = stored->config->profile.watch;
    Analysis *analysis = analyse(sides[ARM_BASE].folder, sides[ARM_HEAD].folder, &options, err);
    series_clear(&sides[ARM_BASE]);
    series_clear(&sides[ARM_HEAD]);
    return analysis;
}

const json_t *stored_subject(const Stored *stored, GError **err) {
    const json_t *subject = journal_last(stored->entries, "subject");
    if (json_get_text(subject, "id") && json_get_text(subject, "base") && json_get_text(subject, "head") &&
        json_get_text(subject, "selection"))
        return subject;
    g_set_error(err, RUN_ERROR, RUN_ERROR_FOLDER, "the journal in %s does not say what the run compared",
                stored->folder);
    return NULL;
}

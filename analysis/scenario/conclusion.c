#include "analysis/scenario/conclusion.h"

void scenario_side_clear(ScenarioSide *side) {
    g_clear_pointer(&side->scored, g_ptr_array_unref);
    g_clear_pointer(&side->memory, service_sample_free);
    g_clear_pointer(&side->live, profile_free);
    g_clear_pointer(&side->dumps, g_free);
}

json_t *conclusion_sides(const char *name, Sides sides) {
    return json_pack("{s:o*, s:o, s:o}", "name", name ? json_text(name) : NULL, "base", json_figure(sides.base), "head",
                     json_figure(sides.head));
}

Cause *conclusion_add_concern(Diagnosis *diagnosis, Category category, const Share *culprit, const char *predicate,
                              const char *sentence) {
    const CodeMethod *edit = culprit && culprit->change && culprit->change->place.file ? culprit->change : NULL;
    Cause *cause = cause_new(category, NULL);
    cause->what = edit ? predicate : sentence;
    cause->hot_method = culprit ? diagnosis_keep(diagnosis, culprit->name) : NULL;
    if (edit) {
        cause->method = edit->name;
        cause->place = edit->place;
        cause->dependency = edit->dependency;
    }
    cause_summarise(cause, NULL, diagnosis->pool);
    g_ptr_array_insert(diagnosis->concerns, 0, cause);
    return cause;
}

#include "orchestrator/mcp/answers.h"

#include "analysis/stacks/labels.h"
#include "orchestrator/profiles/source.h"
#include "orchestrator/profiles/windows.h"

static json_t *labels_of(ProfileSource *source) {
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    g_autoptr(Profile) profile = source_read(source, NULL, filters, NULL);
    g_autoptr(GArray) ranked = labels_ranked((const Profile *[]){profile}, profile != NULL);
    json_t *labels = json_array();
    for (guint i = 0; i < ranked->len; i++)
        json_array_append_new(labels, json_text(g_array_index(ranked, LabelSamples, i).label));
    return labels;
}

json_t *answer_about_profile(Query *query, const ServedRun *run, GError **err) {
    bool is_folder = profile_folder_exists(run->folder);
    const char *range = json_get_text(query->arguments, "range");
    g_auto(ProfileSelection) selection = selection_of_all();
    g_autoptr(json_t) summary = is_folder ? profile_folder_summary(run->folder, err) : NULL;
    g_autoptr(Input) input = is_folder ? NULL : input_open(run->folder, err);
    if (!(summary || input) || (range && !selection_set_range(&selection, range, err)))
        return NULL;
    g_autoptr(GError) problem = NULL;
    g_autoptr(ProfileSource) source = source_open(run->folder, input, &selection, true, is_folder ? &problem : err);
    if (!source && !is_folder)
        return NULL;
    json_t *answer =
        json_pack("{s:o, s:s, s:O*, s:o}", "id", json_text(run->id), "kind", "profile", "targets",
                  json_object_get(summary, "targets"), "error", json_text(problem ? problem->message : NULL));
    if (!source)
        return answer; // its targets say why it is empty
    g_auto(GStrv) names = source_events(source);
    g_autoptr(json_t) events = json_array(), labels = labels_of(source);
    for (char **name = names; *name; name++)
        json_array_append_new(events, json_text(*name));
    json_object_update_new(answer, json_pack("{s:O, s:o*}", "events", events, "windows",
                                             source->windows ? windows_describe(source->windows) : NULL));
    query_set_page(query, answer, "labels", labels);
    return answer;
}

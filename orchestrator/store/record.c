#include "orchestrator/store/record.h"

json_t *saved_options_to_json(const SavedOptions *o) {
    return json_pack("{s:o, s:o, s:b, s:i, s:i, s:f, s:f, s:f, s:b, s:b, s:b, s:b, s:b, s:o}", "tier",
                     json_text(o->tier), "bench", json_text(o->bench), "flagged", o->flagged, "shard", o->shard,
                     "shards", o->shards, "max_time", o->max_time, "max_cost", o->max_cost, "triage_time",
                     o->triage_time, "dirty", o->dirty, "no_post", o->no_post, "no_prove", o->no_prove,
                     "always_measure", o->always_measure, "affected", o->affected, "scenario", json_text(o->scenario));
}

SavedOptions saved_options_from_json(const json_t *object) {
    return (SavedOptions){.tier = json_get_text(object, "tier"),
                          .scenario = json_get_text(object, "scenario"),
                          .bench = json_get_text(object, "bench"),
                          .shard = (int)json_get_integer(object, "shard"),
                          .shards = (int)json_get_integer(object, "shards"),
                          .max_time = json_number_value(json_object_get(object, "max_time")),
                          .max_cost = json_number_value(json_object_get(object, "max_cost")),
                          .triage_time = json_number_value(json_object_get(object, "triage_time")),
                          .flagged = json_get_flag(object, "flagged"),
                          .affected = json_get_flag(object, "affected"),
                          .dirty = json_get_flag(object, "dirty"),
                          .no_post = json_get_flag(object, "no_post"),
                          .no_prove = json_get_flag(object, "no_prove"),
                          .always_measure = json_get_flag(object, "always_measure")};
}

json_t *rows_to_json(const GPtrArray *rows) {
    json_t *array = rows ? json_array() : json_null();
    for (guint i = 0; rows && i < rows->len; i++)
        json_array_append_new(array, row_to_json(rows->pdata[i]));
    return array;
}

GPtrArray *rows_from_json(const json_t *array) {
    GPtrArray *rows = json_is_array(array) ? rows_new() : NULL;
    for (size_t i = 0; i < json_array_size(array); i++) {
        Row *row = row_from_json(json_array_get(array, i));
        if (row)
            g_ptr_array_add(rows, row);
    }
    return rows;
}

json_t *record_to_json(const RunRecord *r) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:i, s:b, s:b, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "id",
                     json_text(r->id), "command", json_text(r->command), "root", json_text(r->root), "repository",
                     json_text(r->repository), "repository_url", json_text(r->repository_url), "pr", r->pr, "from_fork",
                     r->from_fork, "posts", r->posts, "base", r->commits[0], "head", r->commits[1], "target",
                     json_text(r->target), "selection", json_text(r->selection), "rows", rows_to_json(r->rows),
                     "earlier", earlier_list_to_json(r->earlier), "options", saved_options_to_json(&r->options),
                     "config", json_text(r->config), "pull_head", json_text(r->pull_head));
}

bool record_from_json(json_t *entry, RunRecord *record) {
    *record = (RunRecord){.id = json_get_text(entry, "id"),
                          .command = json_get_text(entry, "command"),
                          .selection = json_get_text(entry, "selection"),
                          .root = json_get_text(entry, "root"),
                          .config = json_get_text(entry, "config"),
                          .pull_head = json_get_text(entry, "pull_head"),
                          .repository = json_get_text(entry, "repository"),
                          .repository_url = json_get_text(entry, "repository_url"),
                          .pr = (int)json_get_integer(entry, "pr"),
                          .from_fork = json_get_flag(entry, "from_fork"),
                          .posts = json_get_flag(entry, "posts"),
                          .commits = {json_get_text(entry, "base"), json_get_text(entry, "head")},
                          .target = json_get_text(entry, "target"),
                          .rows = rows_from_json(json_object_get(entry, "rows")),
                          .earlier = earlier_list_from_json(json_object_get(entry, "earlier")),
                          .options = saved_options_from_json(json_object_get(entry, "options")),
                          .time = json_number_value(json_object_get(entry, "time")),
                          .entry = json_incref(entry)};
    return record->id && record->commits[0] && record->commits[1] && record->selection;
}

void record_clear(RunRecord *record) {
    g_clear_pointer(&record->rows, g_ptr_array_unref);
    g_clear_pointer(&record->earlier, g_ptr_array_unref);
    json_decref(record->entry);
    *record = (RunRecord){0};
}

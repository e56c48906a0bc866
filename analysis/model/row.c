#include "analysis/model/row.h"

static const char *const STATES[] = {"unknown", "remains", "gone"};
static const char *const KINDS[] = {"benchmark", "scaling", "load_time"}, *const PARTS[] = {"single", "multi"};

Row *row_new(const Benchmark *benchmark, const char *suite, double flagged_slowdown) {
    Row *row = g_new(Row, 1);
    *row = (Row){benchmark_copy(benchmark), g_strdup(suite), .flagged_slowdown = flagged_slowdown};
    return row;
}

bool row_is_unaffected(const Row *row) {
    return row && g_strcmp0(row->reason, ROW_UNAFFECTED) == 0;
}

void row_free(Row *row) {
    benchmark_free(row->benchmark);
    for (int part = 0; part < PART_COUNT; part++)
        g_clear_pointer(&row->parts[part], benchmark_free);
    g_free(row->suite);
    g_free(row->tier);
    g_free(row->folder);
    g_free(row->reason);
    g_free(row);
}

GPtrArray *rows_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
}

json_t *row_to_json(const Row *row) {
    json_t *object = benchmark_to_json(row->benchmark);
    json_object_update_new(object,
                           json_pack("{s:o, s:o, s:o, s:b, s:o, s:o}", "suite", json_text(row->suite), "tier",
                                     json_text(row->tier), "flagged_slowdown", json_figure(row->flagged_slowdown),
                                     "improved_elsewhere", row->improved_elsewhere, "folder", json_text(row->folder),
                                     "reason", json_text(row->reason)));
    if (row->earlier)
        json_object_set_new(object, "earlier", json_true());
    if (row->kind != ROW_BENCHMARK)
        json_object_set_new(object, "kind", json_string(KINDS[row->kind]));
    for (int part = 0; part < PART_COUNT && row->parts[part]; part++)
        json_object_set_new(object, PARTS[part], benchmark_to_json(row->parts[part]));
    return object;
}

Row *row_from_json(const json_t *object) {
    g_autoptr(Benchmark) benchmark = benchmark_from_json(object);
    if (!benchmark)
        return NULL;
    Row *row = row_new(benchmark, json_get_text(object, "suite"), json_get_figure(object, "flagged_slowdown"));
    row->tier = g_strdup(json_get_text(object, "tier"));
    row->improved_elsewhere = json_get_flag(object, "improved_elsewhere");
    row->earlier = json_get_flag(object, "earlier");
    row->folder = g_strdup(json_get_text(object, "folder"));
    row->reason = g_strdup(json_get_text(object, "reason"));
    for (RowKind kind = 0; kind < G_N_ELEMENTS(KINDS); kind++)
        row->kind = json_has_text(object, "kind", KINDS[kind]) ? kind : row->kind;
    for (int part = 0; part < PART_COUNT; part++)
        row->parts[part] = benchmark_from_json(json_object_get(object, PARTS[part]));
    return row;
}

Earlier *earlier_new(const Benchmark *benchmark, const char *commit, EarlierState state) {
    Earlier *earlier = g_new(Earlier, 1);
    *earlier = (Earlier){benchmark_copy(benchmark), g_strdup(commit), state};
    return earlier;
}

static void earlier_free(void *earlier) {
    benchmark_free(((Earlier *)earlier)->benchmark);
    g_free(((Earlier *)earlier)->commit);
    g_free(earlier);
}

GPtrArray *earlier_list_new(void) {
    return g_ptr_array_new_with_free_func(earlier_free);
}

json_t *earlier_list_to_json(const GPtrArray *list) {
    json_t *array = json_array();
    for (guint i = 0; list && i < list->len; i++) {
        const Earlier *earlier = list->pdata[i];
        json_t *object = benchmark_to_json(earlier->benchmark);
        json_object_update_new(
            object, json_pack("{s:o, s:s}", "commit", json_text(earlier->commit), "state", STATES[earlier->state]));
        json_array_append_new(array, object);
    }
    return array;
}

GPtrArray *earlier_list_from_json(const json_t *array) {
    GPtrArray *list = earlier_list_new();
    size_t i;
    const json_t *object;
    json_array_foreach(array, i, object) {
        g_autoptr(Benchmark) benchmark = benchmark_from_json(object);
        EarlierState state = EARLIER_GONE;
        while (state > EARLIER_UNKNOWN && !json_has_text(object, "state", STATES[state]))
            state--;
        if (benchmark)
            g_ptr_array_add(list, earlier_new(benchmark, json_get_text(object, "commit"), state));
    }
    return list;
}

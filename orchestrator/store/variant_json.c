#include "orchestrator/store/variant_json.h"

static json_t *hunk_to_json(const Hunk *hunk) {
    const Lines *lines = hunk->lines;
    return json_pack("{s:o, s:o, s:[i, i], s:[i, i], s:o}", "path", json_text(hunk->path), "dependency",
                     json_text(hunk->dependency), "base", lines[ARM_BASE].first, lines[ARM_BASE].count, "head",
                     lines[ARM_HEAD].first, lines[ARM_HEAD].count, "commit", json_text(hunk->commit));
}

static Lines lines_from_json(const json_t *pair) {
    return (Lines){(unsigned)json_integer_value(json_array_get(pair, 0)),
                   (unsigned)json_integer_value(json_array_get(pair, 1))};
}

static json_t *edits_to_json(const Variant *variant) {
    json_t *units = json_array(), *hunks = json_array();
    for (guint i = 0; i < variant->units->len; i++) {
        const UnitName *unit = &g_array_index(variant->units, UnitName, i);
        json_array_append_new(units,
                              json_pack("{s:o, s:o}", "name", json_text(unit->name), "entry", json_text(unit->entry)));
    }
    for (guint i = 0; i < variant->hunks->len; i++)
        json_array_append_new(hunks, hunk_to_json(&g_array_index(variant->hunks, Hunk, i)));
    return json_pack("{s:s, s:o, s:o}", "kind", variant->hunks->len ? "hunks" : "restore", "units", units, "hunks",
                     hunks);
}

static Variant edits_from_json(const json_t *object) {
    Variant variant = variant_of_edits();
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(object, "units"), i, entry)
        if (json_get_text(entry, "name"))
            variant_add_unit(&variant, json_get_text(entry, "name"), json_get_text(entry, "entry"));
    json_array_foreach(json_object_get(object, "hunks"), i, entry) {
        Hunk hunk = {(char *)json_get_text(entry, "path"),
                     (char *)json_get_text(entry, "dependency"),
                     {lines_from_json(json_object_get(entry, "base")), lines_from_json(json_object_get(entry, "head"))},
                     (char *)json_get_text(entry, "commit")};
        if (hunk.path)
            hunks_add(variant.hunks, &hunk);
    }
    return variant;
}

json_t *variant_to_json(const Variant *variant) {
    if (variant->kind == VARIANT_FLAGS)
        return json_pack("{s:s, s:o, s:o}", "kind", "inline", "method", json_text(variant->method), "flags",
                         json_words(variant->flags));
    if (variant->kind == VARIANT_COMMIT)
        return json_pack("{s:s, s:o}", "kind", "commit", "commit", json_text(variant->commit));
    return edits_to_json(variant);
}

bool variant_from_json(const json_t *object, Variant *variant) {
    const char *method = json_get_text(object, "method"), *commit = json_get_text(object, "commit");
    if (json_has_text(object, "kind", "inline") && method && json_array_size(json_object_get(object, "flags")) > 0) {
        *variant = (Variant){VARIANT_FLAGS, .method = g_strdup(method), .flags = json_get_words(object, "flags")};
        return true;
    }
    if (json_has_text(object, "kind", "commit") && commit) {
        *variant = (Variant){VARIANT_COMMIT, .commit = g_strdup(commit)};
        return true;
    }
    *variant = edits_from_json(
        json_has_text(object, "kind", "hunks") || json_has_text(object, "kind", "restore") ? object : NULL);
    return variant_size(variant) > 0;
}

#include "analysis/proof/claims.h"

#include "analysis/bytecode/lines.h"
#include "analysis/bytecode/names.h"

const CodeUnit *cause_unit(const Cause *cause, const CodeDiff *code) {
    const CodeUnit *found = code && cause->method ? code_unit_of(code, cause->method) : NULL;
    for (guint i = 0; code && !found && i < code_units(code)->len; i++) {
        const CodeUnit *unit = code_units(code)->pdata[i];
        if (unit->dependency ? cause->dependency && g_str_equal(cause->dependency->name, unit->dependency->name)
                             : !cause->method && g_strcmp0(cause->place.file, unit->place.file) == 0)
            found = unit;
    }
    return found;
}

static const char *first_entry(const CodeUnit *unit) {
    return unit->entries->len ? unit->entries->pdata[0] : NULL;
}

void variant_add_code_unit(Variant *variant, const CodeUnit *unit) {
    variant_add_unit(variant, unit->name, first_entry(unit));
}

bool variant_restores(const Variant *variant, const CodeUnit *unit) {
    for (guint i = 0; variant->kind == VARIANT_EDITS && i < variant->units->len; i++) {
        const UnitName *restored = &g_array_index(variant->units, UnitName, i);
        if ((unit->dependency && g_strcmp0(restored->name, unit->dependency->name) == 0) ||
            (g_strcmp0(restored->name, unit->name) == 0 && g_strcmp0(restored->entry, first_entry(unit)) == 0))
            return true;
    }
    return false;
}

GPtrArray *variant_units(const Variant *variant, const CodeDiff *code) {
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; code && i < code_units(code)->len; i++)
        if (variant_restores(variant, code_units(code)->pdata[i]))
            g_ptr_array_add(units, code_units(code)->pdata[i]);
    return units;
}

bool variant_undoes(const Variant *variant, const Hunk *hunk) {
    for (guint i = 0; variant->kind == VARIANT_EDITS && i < variant->hunks->len; i++)
        if (hunk_equal(&g_array_index(variant->hunks, Hunk, i), hunk))
            return true;
    return false;
}

bool variant_lies_at(const Variant *variant, const CodePlace *place) {
    for (guint i = 0; variant->kind == VARIANT_EDITS && i < variant->hunks->len; i++)
        if (hunk_lies_at(&g_array_index(variant->hunks, Hunk, i), place))
            return true;
    return false;
}

bool variant_includes(const Variant *variant, const Variant *part) {
    if (variant->kind != VARIANT_EDITS || part->kind != VARIANT_EDITS)
        return false;
    Variant rest = variant_copy_edits(part);
    variant_subtract(&rest, variant);
    bool included = variant_size(&rest) == 0;
    variant_clear(&rest);
    return included;
}

// A part of a dependency is no unit of the comparison that a report has, so it is known by its first class.
static bool holds_class_of(const UnitName *unit, const CodeMethod *method) {
    g_autofree char *class = g_strdelimit(g_strdup(method->name), ".", '/');
    class[name_package_length(class)] = '\0';
    size_t size = name_outer_length(class);
    return unit->entry && strncmp(unit->entry, class, size) == 0 && strchr("$.", unit->entry[size]);
}

bool variant_touches(const Variant *variant, const CodeMethod *method) {
    if (variant->kind != VARIANT_EDITS)
        return false;
    for (guint i = 0; i < variant->hunks->len; i++)
        if (hunk_touches(&g_array_index(variant->hunks, Hunk, i), method))
            return true;
    for (guint i = 0; method->dependency && i < variant->units->len; i++)
        if (holds_class_of(&g_array_index(variant->units, UnitName, i), method))
            return true;
    return variant_restores(variant, method->unit);
}

bool variant_reaches_into(const Variant *variant, const CodeUnit *dependency) {
    for (guint i = 0; i < variant->hunks->len; i++)
        if (g_strcmp0(g_array_index(variant->hunks, Hunk, i).dependency, dependency->dependency->name) == 0)
            return true;
    for (guint i = 0; i < variant->units->len && !variant_restores(variant, dependency); i++) {
        const char *entry = g_array_index(variant->units, UnitName, i).entry;
        if (entry && g_ptr_array_find_with_equal_func(dependency->entries, entry, g_str_equal, NULL))
            return true;
    }
    return false;
}

const char *variant_closed_dependency(const Variant *variant, const CodeDiff *code) {
    for (guint i = 0; variant->kind == VARIANT_EDITS && i < code_units(code)->len; i++) {
        const CodeUnit *unit = code_units(code)->pdata[i];
        if (unit->dependency && !unit->is_part && variant_reaches_into(variant, unit))
            return unit->dependency->name;
    }
    return NULL;
}

// "`a`", "`a` and `b`", "`a`, `b` and 4 more"
static void append_names(GString *text, const GPtrArray *names) {
    guint shown = names->len > 3 ? 2 : names->len;
    for (guint i = 0; i < shown; i++)
        g_string_append_printf(text, "%s`%s`",
                               i == 0                ? ""
                               : i + 1 == names->len ? " and "
                                                     : ", ",
                               (const char *)names->pdata[i]);
    if (shown < names->len)
        g_string_append_printf(text, " and %u more", names->len - shown);
}

static void append_hunks(GString *text, const GArray *hunks) {
    const Hunk *first = &g_array_index(hunks, Hunk, 0);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    bool one_origin = true;
    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        one_origin &= g_strcmp0(hunk->dependency, first->dependency) == 0;
        if (!g_ptr_array_find_with_equal_func(files, name_simple(hunk->path), g_str_equal, NULL))
            g_ptr_array_add(files, (char *)name_simple(hunk->path));
    }
    if (hunks->len == 1) {
        g_string_append_printf(text, "the hunk at `%s:%u`", name_simple(first->path), first->lines[ARM_HEAD].first);
    } else {
        g_string_append_printf(text, "%u hunks in ", hunks->len);
        append_names(text, files);
    }
    if (first->dependency && one_origin)
        g_string_append_printf(text, " of `%s`", first->dependency);
}

char *variant_describe(const Variant *variant) {
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < variant->units->len; i++)
        g_ptr_array_add(names, g_array_index(variant->units, UnitName, i).name);
    if (variant->hunks->len > 0)
        append_hunks(text, variant->hunks);
    g_string_append(text, text->len && names->len ? ", and the change to " : "");
    append_names(text, names);
    return g_string_free(text, FALSE);
}

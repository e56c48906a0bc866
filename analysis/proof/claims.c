#include "analysis/proof/claims.h"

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
    for (guint i = 0; variant->kind == VARIANT_CLASSES && i < variant->units->len; i++) {
        const UnitName *restored = &g_array_index(variant->units, UnitName, i);
        if (g_strcmp0(restored->name, unit->name) == 0 && g_strcmp0(restored->entry, first_entry(unit)) == 0)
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

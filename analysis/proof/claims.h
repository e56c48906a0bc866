// What a cause blames, and what an experiment undoes.
#pragma once

#include "analysis/bytecode/units.h"
#include "analysis/model/cause.h"

// The unit that a cause blames, or NULL. `code` may be NULL.
const CodeUnit *cause_unit(const Cause *cause, const CodeDiff *code);

void variant_add_code_unit(Variant *variant, const CodeUnit *unit);

// Whether it takes the unit from base's jars: by its own name, or as a part of a dependency.
bool variant_restores(const Variant *variant, const CodeUnit *unit);

// The units that it restores; the caller frees the array. `code` may be NULL.
GPtrArray *variant_units(const Variant *variant, const CodeDiff *code);

bool variant_undoes(const Variant *variant, const Hunk *hunk);
bool variant_lies_at(const Variant *variant, const CodePlace *place); // one of its hunks does

// Whether it undoes all that `part` does.
bool variant_includes(const Variant *variant, const Variant *part);

// Whether it changes that method, in whole or in part.
bool variant_touches(const Variant *variant, const CodeMethod *method);

// For a unit of a dependency: whether the variant undoes a hunk of that dependency, or only a part of the unit.
bool variant_reaches_into(const Variant *variant, const CodeUnit *dependency);

// The name of a dependency that is one unit in `code`, although the variant undoes only a part of it; or NULL.
const char *variant_closed_dependency(const Variant *variant, const CodeDiff *code);

// "the hunk at `Buf.java:41`", "3 hunks in `Buf.java` and `Page.java`", "`Buf.class`". The caller frees it.
char *variant_describe(const Variant *variant);

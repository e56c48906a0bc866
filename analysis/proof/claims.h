// Which changed units a cause blames, and which an experiment restores.
#pragma once

#include "analysis/bytecode/units.h"
#include "analysis/model/cause.h"

// The unit that a cause blames, or NULL. `code` may be NULL.
const CodeUnit *cause_unit(const Cause *cause, const CodeDiff *code);

void variant_add_code_unit(Variant *variant, const CodeUnit *unit);
bool variant_restores(const Variant *variant, const CodeUnit *unit);

// The units that it restores; the caller frees the array. `code` may be NULL.
GPtrArray *variant_units(const Variant *variant, const CodeDiff *code);

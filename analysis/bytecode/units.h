// The pieces of head that an experiment can give back their base version, and which of them must go together.
// A set of units is a GPtrArray of borrowed CodeUnit pointers, in any order; the caller frees one that is returned.
#pragma once

#include "analysis/bytecode/code.h"

// Every unit that differs, by name. Restoring them all gives base's behaviour.
const GPtrArray *code_units(const CodeDiff *code);

// The unit of a class or method (dotted, either side's name, changed or not), or NULL if its source file is the same.
const CodeUnit *code_unit_of(const CodeDiff *code, const char *name);

// `units`, followed by all others that must be restored with them for the mixture to link.
GPtrArray *units_close(const CodeDiff *code, const GPtrArray *units);

// The other units that work seems to have moved to or from: calls or bodies that one lost and the other gained.
// Restoring only one end of such a move skips the work or does it twice.
GPtrArray *units_sharing_work(const CodeDiff *code, const GPtrArray *units);

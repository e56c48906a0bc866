// Whether two sides measured the same thing, on a JVM that can be analysed.
#pragma once

#include "analysis/bytecode/code.h"
#include "analysis/cause/side.h"

// A sentence on how the benchmark's own code, parameters, threads or JVM differ between the sides, or NULL if they do
// not. `code` may be NULL. `method` gets the changed benchmark or fixture method, or NULL. The caller frees the result.
char *comparable_difference(const Side *base, const Side *head, const CodeDiff *code, const CodeMethod **method);

// Fails with ANALYSIS_ERROR_UNSUPPORTED, naming it, for a JVM that is not HotSpot or that loads another profiler.
// Either may be NULL if it is not known.
bool comparable_check_jvm(const char *vm_name, const char *const *jvm_args, GError **err);

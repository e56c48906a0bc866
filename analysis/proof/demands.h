// What else must be undone, going by a compiler's errors: an import, a field, a signature, a caller.
#pragma once

#include "analysis/proof/pieces.h"

// `log` is from javac, Maven, Gradle or kotlinc, on head's source with the hunks of `mask` undone. Adds the hunks that
// its errors ask for, and returns false if it knows of none.
bool demands_meet(const Pieces *pieces, const char *log, char *mask);

// The same, by adding every hunk of the files that have errors, for when the finer answers do not come to an end.
bool demands_meet_coarsely(const Pieces *pieces, const char *log, char *mask);

// What else must be undone, going by a compiler's errors: an import, a field, a signature, a caller.
#pragma once

#include "analysis/proof/pieces.h"

// `log` is from javac, Maven, Gradle or kotlinc, on head's source with the hunks of `mask` undone. Adds the hunks that
// its errors point at, and returns false if there are none.
bool demands_meet(const Pieces *pieces, const char *log, char *mask);

// The same for errors that point at no hunk, so some of what it adds may not be needed. One error causes many others,
// so this is for when demands_meet has nothing to add. With `whole_files`, it takes all hunks of the errors' files.
bool demands_guess(const Pieces *pieces, const char *log, bool whole_files, char *mask);

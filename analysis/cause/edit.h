// One edited method's growth, set beside what the edit did to its bytecode. A hot method with a cold edit is charged
// with all that happens below it, so growth alone proves nothing: it must lie where the edit could have put it.
#pragma once

#include "analysis/cause/comparison.h"

typedef struct {
    const Symbol *owner;
    const CodeMethod *method;
    Growth total;
    // The total in four parts, with the cells of each.
    struct {
        Selection cells;
        Growth growth;
    } repeated,           // below new call sites, in callees that base already ran
        fresh,            // below new call sites, in code that base did not run
        old,              // below call sites that both sides have
        own;              // in the method's own code
    const char *replaced; // a callee that it no longer calls, the costliest if any had samples; or NULL
    double dropped;       // the cost of all work that base did here and head next to none of
    int loops, branches;  // gained, with those of the methods that it brought in
    bool only_adds;       // it keeps all its calls and branches, and adds some
    bool only_regroups;   // the same loops, branches and outside calls, spread over other methods
} Edit;

// `owner` must be a changed method. The result borrows the comparison.
Edit edit_of(const Comparison *comparison, const Symbol *owner);

// Whether that part holds most of the growth.
bool edit_lies_in(const Edit *edit, Growth part);

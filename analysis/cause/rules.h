// The categories of causes, and the order in which they are tried. docs/diagnosis.md gives each one's signal.
#pragma once

#include "analysis/cause/edit.h"

// Fills the comparison's causes, the best first. It needs profiles that reproduce the slowdown.
void rules_find_causes(Comparison *comparison);

// A rule looks at one owner's cost. If it holds, the rule fills the candidate and claims the cells that it explains.
// A claim that proves to be within the noise is taken back afterwards. `edit` is NULL for an owner that did not change.
typedef bool Rule(Comparison *comparison, const Symbol *owner, const Edit *edit, Candidate *candidate);

// rules_threads.c
Rule rule_lock_contention, rule_other_threads, rule_blocking;

// rules_jit.c
Rule rule_megamorphic_call, rule_jit_deinlining;

// rules_work.c
Rule rule_double_work, rule_allocation, rule_algorithmic, rule_guard_overhead;

// Whether a cost grew by enough to be named, when the bytecode or a marked frame ties it to its cause; and when only
// its place does.
bool cost_is_telling(const Comparison *comparison, Growth cost);
bool cost_is_dominant(const Comparison *comparison, Growth cost);

// Whether that many more bytes an operation can matter beside that many more nanoseconds.
bool bytes_matter(double bytes, double nanoseconds);

// Where the edited method calls `callee`; NULL, for its first changed line, if it does not call it itself.
const CodePlace *place_of_call(const Symbol *edited, const Symbol *callee);

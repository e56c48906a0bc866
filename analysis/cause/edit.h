// One edited method's growth, set beside what the edit did to its bytecode. A hot method with a cold edit is charged
// with all that happens below it, so growth alone proves nothing: it must lie where the edit could have put it.
// The methods that came or went with the edit count as part of it, so that work which only moved is not new.
#pragma once

#include "analysis/cause/comparison.h"

typedef struct {
    unsigned base, head;
} SiteCount;

typedef struct {
    const Comparison *comparison;
    const Symbol *owner;
    const CodeMethod *method;
    Growth total;
    // The total in four parts, with the cells of each.
    struct {
        Selection cells;
        Growth growth;
    } repeated,          // below new call sites, in callees that base already ran
        fresh,           // below new call sites, in code that base did not run
        old,             // below call sites that both sides have
        own;             // in the method's own code
    GHashTable *sites;   // the name of a callee that both sides have, to its SiteCount
    bool drops_call;     // something that it called on base, it no longer calls
    bool moves_own_code; // into a new method, or out of a removed one
    double dropped;      // the cost of all work that base did here and head next to none of
    int loops, branches; // gained
    bool only_adds;      // it keeps all its calls and branches, and adds some
    bool only_regroups;  // the same loops, branches and outside calls, spread over other methods
} Edit;

// `owner` must be a changed method. The result borrows the comparison.
Edit *edit_new(const Comparison *comparison, const Symbol *owner);
void edit_free(Edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

// Whether that part holds most of the growth.
bool edit_lies_in(const Edit *edit, Growth part);

// The call sites for the callee that a frame stands for; NULL if the bytecode does not name it.
const SiteCount *edit_sites(const Edit *edit, const Symbol *callee);

// Whether head no longer has this call of the method's, not in a new method either.
bool edit_drops(const Edit *edit, const CodeCall *call);

// The callee below which some of the owner's cells gain the most. An extracted method is looked through.
typedef struct {
    const Symbol *callee; // NULL for the method's own code
    const Symbol *caller; // the owner, or the extracted method
    bool is_new;          // the edit added a call of it
} TopCall;

TopCall edit_top_call(const Edit *edit, Selection cells);

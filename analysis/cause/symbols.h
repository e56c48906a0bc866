// Each frame name of both sides once, under head's name, with what the bytecode comparison says about it.
#pragma once

#include "analysis/bytecode/code.h"
#include "analysis/stacks/profile.h"

// What a frame shows about the stack that holds it.
typedef enum {
    TRAIT_LOCK = 1 << 0,      // takes or releases a lock
    TRAIT_CONTENDED = 1 << 1, // a monitor's slow path
    TRAIT_DISPATCH = 1 << 2,  // a virtual call through a table
    TRAIT_WAIT = 1 << 3,      // parks, sleeps, or does I/O
    TRAIT_ELSEWHERE = 1 << 4, // of a stack only: it ran on another thread than the benchmark's
} Traits;

typedef struct Symbol Symbol;
struct Symbol {
    const char *name;
    guint id; // from 0, without gaps
    bool java, project;
    Traits traits;
    const CodeMethod *change; // NULL unless it was modified, added or removed
    guint like_overloads;     // other edited overloads that fit its samples as well as `change` does
    const Symbol *introducer; // for an added or removed method: a modified one that brought it in, or NULL
};

typedef struct {
    const CodeDiff *code; // may be NULL
    GPtrArray *all;       // Symbol, by id
    GHashTable *by_name, *introducers;
} Symbols;

Symbols *symbols_new(const CodeDiff *code);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

// The symbol for each of a profile's names. The caller frees the array.
const Symbol **symbols_of_profile(Symbols *symbols, const Profile *profile, bool is_base);

// The symbol that a changed method's frames have, whether or not any was sampled.
const Symbol *symbols_of_method(Symbols *symbols, const CodeMethod *method);

static inline bool symbol_is_modified(const Symbol *symbol) {
    return symbol && symbol->change && symbol->change->change == CODE_MODIFIED;
}

// Whether it was added or removed.
static inline bool symbol_is_one_sided(const Symbol *symbol) {
    return symbol && symbol->change && !symbol_is_modified(symbol);
}

// The changed method that stands for a name, the most changed of several overloads; NULL if it is at most renamed.
const CodeMethod *changed_method(const CodeDiff *code, const char *name);

// The call in a changed method that a frame directly below it stands for, or NULL. A virtual call names a supertype.
const CodeCall *call_to(const CodeMethod *caller, const char *frame);
bool has_edited_call_to(const CodeMethod *caller, const char *frame);

// "org.example.Buf" from "org.example.Buf.putInt". The caller frees it.
char *class_of(const char *method);

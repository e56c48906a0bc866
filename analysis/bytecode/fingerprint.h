// Hashes of code in which constants stand for themselves, and not for their place in the pool.
#pragma once

#include "analysis/bytecode/build.h"

// How names are read.
typedef struct {
    const Build *build; // if set, whatever is matched already has its name on head
    bool loose;         // without the numbers of lambdas and anonymous classes, or the names of captured variables
    const char *self;   // if set, a class whose top-level class has no name
} Naming;

guint64 fingerprint_class_name(const char *name, Naming naming);
guint64 fingerprint_descriptor(const char *descriptor, Naming naming);
guint64 fingerprint_member_name(const char *name, Naming naming);
guint64 fingerprint_constant(const ClassFile *class, unsigned index, Naming naming);

// An array of guint64, one for each instruction. They leave out slots and jumps, which an edit shifts all around it.
GArray *fingerprint_instructions(const Member *method, const GArray *instructions, Naming naming);

// All that decides what a method does: instructions, handlers, descriptor, `static`, `synchronized` and `native`.
guint64 fingerprint_method(const Member *method, Naming naming);

// Instructions that follow one another on one source line.
typedef struct {
    guint start, end;
    guint64 hash;
} LineRun;

// An array of LineRun. `hashes` is what fingerprint_instructions gave.
GArray *fingerprint_lines(const GArray *instructions, const GArray *hashes);

// What a comparison of two builds finds. Names are dotted, as in a profile: `org.example.Outer$Inner.run`.
#pragma once

#include "analysis/model/place.h"

#include <glib.h>
#include <stdbool.h>

enum { HUGE_METHOD_BYTES = 8000 }; // HotSpot compiles nothing larger

typedef enum {
    CODE_MODIFIED, // its instructions, exception handlers, signature or `synchronized` differ; it may have a new name
                   // too
    CODE_ADDED,
    CODE_REMOVED,
    CODE_RENAMED, // the same body under another name in the same class
    CODE_MOVED,   // the same body in another class
} CodeChange;

typedef enum {
    CODE_UNKNOWN, // not on the class path: the JDK, native code, a class made at run time
    CODE_PROJECT, // built from the repository, the benchmarks included
    CODE_DEPENDENCY,
    CODE_JMH,       // the harness and its own libraries
    CODE_GENERATED, // by JMH's annotation processor
} CodeOrigin;

// One version of a method. All zero on the side that lacks it.
typedef struct {
    const char *name;
    unsigned size;                  // code_length, which the JIT's inlining limits are about
    unsigned branches;              // conditional jumps and switches
    unsigned loops;                 // targets of backward jumps
    unsigned allocations;           // `new`, arrays, boxing, string concatenation, capturing lambdas
    unsigned first_line, last_line; // of its instructions; 0 if unknown
    unsigned monitors;              // synchronized blocks, plus one if the method is synchronized
} CodeShape;

// A method that either version calls, or hands over as a lambda or method reference. Overloads count together, and a
// renamed callee has its name on head.
typedef struct {
    const char *name;
    unsigned base, head; // call sites
    bool is_virtual;     // through invokevirtual or invokeinterface
    CodePlace place;     // a call on head, in an edited line if there is one; the method's place if head has none
} CodeCall;

typedef struct CodeUnit CodeUnit;

typedef struct {
    const char *name, *descriptor; // head's; base's for a removed method
    CodeChange change;
    CodeShape base, head;
    GArray *calls;        // of CodeCall, in order of appearance on head, then those that only base has
    GPtrArray *new_types; // dotted names of what head allocates at more sites than base: `java.util.Date`, `byte[]`
    CodePlace place;      // the first changed line
    CodePlace allocation; // the first allocation in an edited line, else `place`
    CodePlace monitor;    // likewise for a synchronized block
    const char
        *constant;     // `org.example.Limits.MAX` if only that constant's value changed here; `place` is then its own
    bool is_benchmark; // annotated @Benchmark
    bool is_fixture;   // annotated @Setup or @TearDown
    CodeOrigin origin;
    const CodeDependency *dependency; // NULL unless the origin is CODE_DEPENDENCY or CODE_JMH
    const CodeUnit *unit;
} CodeMethod;

// All classes of one source file, with those that its constants or inline functions were compiled into; or the
// benchmarks with what JMH generated from them; or one dependency; or one resource.
struct CodeUnit {
    unsigned index;     // in code_units()
    const char *name;   // `Buf.class`, `org.apache.commons:commons-lang3`, `rules/limits.txt`
    GPtrArray *methods; // of CodeMethod; empty if only fields, supertypes, annotations or the names of callees differ
    GPtrArray *details; // of char: such other differences, as in "`Counter.hits` became volatile"
    GPtrArray *entries; // of char: the jar entries that differ, without any META-INF/versions/N/
    CodePlace place;    // its first edit
    bool is_benchmark, is_resource;
    bool is_new;                      // base has none of it, so restoring only removes it
    const CodeDependency *dependency; // NULL unless it is one, or a part of one
    bool is_part;                     // of a dependency that was opened
};

typedef struct CodeDiff CodeDiff;

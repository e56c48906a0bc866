// What differs between two builds, method by method, and where in the source that is.
// Names are dotted, as in a profile: `org.example.Outer$Inner.run`. All that is returned belongs to the CodeDiff.
#pragma once

#include "analysis/bytecode/classpath.h"
#include "analysis/model/place.h"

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
    unsigned size;        // code_length, which the JIT's inlining limits are about
    unsigned branches;    // conditional jumps and switches
    unsigned loops;       // backward jumps
    unsigned allocations; // `new`, arrays, boxing, string concatenation, capturing lambdas
    unsigned monitors;    // synchronized blocks, plus one if the method is synchronized
} CodeShape;

// A method that either version calls, or hands over as a lambda or method reference. Overloads count together, and a
// renamed callee has its name on head.
typedef struct {
    const char *name;
    unsigned base, head; // call sites
    bool is_virtual;     // through invokevirtual or invokeinterface
    CodePlace place;     // a call on head, in an edited line if there is one; the method's place if head has none
} CodeCall;

typedef struct CodeUnit CodeUnit; // analysis/bytecode/units.h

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

typedef struct CodeDiff CodeDiff;

// Compares the classes that Java `release` would load (0: the newest). `changes` is changes.json, or NULL.
// Cannot fail: what is damaged is left out, with a warning. The arguments may be freed afterwards.
CodeDiff *code_compare(const ClassPath *base, const ClassPath *head, const json_t *changes, unsigned release);
void code_free(CodeDiff *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodeDiff, code_free)

const GPtrArray *code_methods(const CodeDiff *code);      // of CodeMethod, by name: every method that differs
const GPtrArray *code_resources(const CodeDiff *code);    // of char: other entries that differ, build stamps aside
const GPtrArray *code_dependencies(const CodeDiff *code); // of CodeDependency: those whose versions differ
const GPtrArray *code_warnings(const CodeDiff *code);     // of char: a sentence for each thing that was left out

unsigned code_release(const CodeDiff *code); // as given to code_compare

// Whether everything could be read, and nothing but debug data, ordering and build stamps differs.
bool code_identical(const CodeDiff *code);

// The changed methods that a profile's frame may stand for (several if overloaded), modified ones first; NULL if there
// is none. Either side's name will do, with or without the number of a lambda or accessor.
const GPtrArray *code_find(const CodeDiff *code, const char *frame);

// What head calls the method that base calls `frame`, if it was renamed or moved or its class renumbered; else NULL.
const char *code_head_name(const CodeDiff *code, const char *frame);

// Whose class this is. `name` is a class or a method.
CodeOrigin code_origin(const CodeDiff *code, const char *name);

// A sentence on how this benchmark's own code, fixtures, parameters or annotations differ, or NULL if they do not.
// `method` is set to the changed benchmark or fixture method, or NULL. The caller frees the sentence.
char *code_benchmark_change(const CodeDiff *code, const char *benchmark, const CodeMethod **method);

// {name, base, head}, or JSON's null for NULL.
json_t *code_dependency_to_json(const CodeDependency *dependency);

// The `bytecode` array of report.json. JMH's generated code is left out.
json_t *code_to_json(const CodeDiff *code);

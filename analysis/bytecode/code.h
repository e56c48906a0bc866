// What differs between two builds, method by method, and where in the source that is.
// Names are dotted, as in a profile: `org.example.Outer$Inner.run`. All that is returned belongs to the CodeDiff.
#pragma once

#include "analysis/bytecode/classpath.h"
#include "analysis/bytecode/differences.h"
#include "analysis/json.h"

// Compares the classes that Java `release` would load (0: the newest). `changes` is changes.json, or NULL.
// Cannot fail: what is damaged is left out, with a warning. The arguments may be freed afterwards.
CodeDiff *code_compare(const ClassPath *base, const ClassPath *head, const json_t *changes, unsigned release);

// The same comparison, in which each source file or resource of the named dependencies is a unit by itself.
CodeDiff *code_open_dependencies(const CodeDiff *code, const char *const *names);

void code_free(CodeDiff *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodeDiff, code_free)

const GPtrArray *code_methods(const CodeDiff *code);      // of CodeMethod, by name: every method that differs
const GPtrArray *code_resources(const CodeDiff *code);    // of char: other entries that differ, build stamps aside
const GPtrArray *code_files(const CodeDiff *code);        // of char: tracked files that differ, and a fork may read
const GPtrArray *code_dependencies(const CodeDiff *code); // of CodeDependency: those whose versions differ
const GPtrArray *code_warnings(const CodeDiff *code);     // of char: a sentence for each thing that was left out

unsigned code_release(const CodeDiff *code); // as given to code_compare

// Whether everything could be read, no such file differs, and in the jars only debug data, order and build stamps do.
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

// One side's compiled code: its jars and loose class files, in the order in which the JVM searches them.
#pragma once

#include "analysis/json.h"

typedef struct ClassPath ClassPath;

ClassPath *classpath_new(void);
void classpath_free(ClassPath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassPath, classpath_free)

// Appends a jar, a run folder's classes.jar or one class file; `name` is for messages and for naming a dependency.
// Keeps a reference to the bytes and reads only a jar's directory, so a mapped file stays on disk.
// Fails with ANALYSIS_ERROR_INPUT, naming the file. The class path stays usable, and remembers that it has a gap.
bool classpath_add(ClassPath *path, const char *name, GBytes *bytes, GError **err);

// [{name, descriptor, size}] for every method, by name. Adds a sentence to `warnings` for each damaged class.
json_t *classpath_methods(const ClassPath *path, GPtrArray *warnings);

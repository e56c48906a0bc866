// One side's compiled code: its jars and loose class files, in the order in which the JVM searches them.
#pragma once

#include "analysis/bytecode/jar.h"
#include "analysis/json.h"

typedef struct {
    GPtrArray *jars;
    GHashTable *entries;  // a path, to the last JarEntry that has it; folders are left out
    GPtrArray *gaps;      // the names of what could not be read
    guint64 nested_bytes; // of the jars that were opened inside others
} ClassPath;

ClassPath *classpath_new(void);
void classpath_free(ClassPath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassPath, classpath_free)

// Appends a jar, a run folder's classes.jar or one class file; `name` is for messages and for naming a dependency.
// Keeps a reference to the bytes and reads only a jar's directory, so a mapped file stays on disk. The classes of the
// jars inside it count too, behind all others.
// Fails with ANALYSIS_ERROR_INPUT, naming the file. The class path stays usable, and remembers that it has a gap.
bool classpath_add(ClassPath *path, const char *name, GBytes *bytes, GError **err);

// [{name, descriptor, size}] for every method, by name. Adds a sentence to `warnings` for each damaged class.
json_t *classpath_methods(const ClassPath *path, GPtrArray *warnings);

ClassPath *classpath_ref(const ClassPath *path);
void classpath_append(ClassPath *path, Jar *jar); // takes the jar

// The entry that Java `release` (0: the newest) would load, or NULL.
JarEntry *classpath_find(const ClassPath *path, const char *name, unsigned release);

// The same for `org/example/Buf`.
JarEntry *classpath_find_class(const ClassPath *path, const char *name, unsigned release);

// A service file as ServiceLoader sees it: that of every jar, in order. NULL if none has it, or one cannot be read.
char *classpath_services(const ClassPath *path, const char *name);

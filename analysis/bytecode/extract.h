// A run folder's classes.jar: the entries of a class path that the comparison reads, and an index of all the others.
#pragma once

#include "analysis/bytecode/classpath.h"

// The JarEntry pointers of `path` whose content a comparison with `other` reads, on any Java release.
GPtrArray *extract_needs(const ClassPath *path, const ClassPath *other);

// Whether a resource is compared by its text, and not by its checksum alone.
bool extract_reads_text(const JarEntry *entry);

// A jar of every entry that is not absent, and the index.
GBytes *extract_write(const ClassPath *path);

bool extract_recognises(const Jar *jar);

// Appends the jars that the index describes. Fails with ANALYSIS_ERROR_INPUT.
bool extract_read(ClassPath *path, const Jar *extract, GError **err);

// The inside of HostJars.
#pragma once

#include "analysis/bytecode/classpath.h"
#include "remote/classes/classes.h"
#include "remote/host/host.h"

// How the names of patched copies begin.
#define PATCH_PREFIX ".jmhwhy-"

struct HostJars {
    Host *host;
    GStrv given;
    ClassPath *path;    // each jar is named by its path on the host
    GHashTable *linked; // a Jar, to a GPtrArray of the absolute paths in its manifest's Class-Path
};

// Runs a function of templates/host/classes.sh. `words` is its name and arguments, and ends with NULL.
GBytes *classes_script(Host *host, const char *const *words, GBytes *input, GError **err);

// Fetches the records of those JarEntry pointers that are absent. An entry too large to open stays absent.
bool classes_fetch_entries(Host *host, const GPtrArray *entries, GError **err);

// Turns an error about the content of a jar into REMOTE_ERROR_JAR, with its name. Takes `problem`; returns false.
bool classes_refuse(const char *name, GError *problem, GError **err);

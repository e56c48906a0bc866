// The built jars on the host, read and patched by byte ranges: no JVM is started, and only what differs travels.
// Calls fail as the host's do, or with REMOTE_ERROR_JAR (a damaged jar) or REMOTE_ERROR_UNSAFE (past a size limit).
#pragma once

#include "analysis/bytecode/units.h"

typedef struct Host Host;
typedef struct HostJars HostJars;

// Reads the directories of one side's jars, and of those that their manifests' Class-Path names.
// `class_path` is absolute paths on the host, and ends with NULL. The host must outlive the result.
// A folder, or a damaged jar other than the first, is no failure: the comparison warns that it was left out.
HostJars *classes_open(Host *host, const char *const *class_path, GError **err);
void classes_close(HostJars *jars);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostJars, classes_close)

// The content of the first entry of that name, such as META-INF/BenchmarkList. REMOTE_ERROR_JAR if there is none.
GBytes *classes_read(HostJars *jars, const char *entry, GError **err);

// The bytes of code/base/classes.jar and code/head/classes.jar, which compare as the whole class paths would.
bool classes_fetch(HostJars *base, HostJars *head, GBytes **base_jar, GBytes **head_jar, GError **err);

typedef struct {
    const GPtrArray *units; // these are to be as on base (see units_close)
    GHashTable *entries;    // and these take the place of head's (analysis/bytecode/recompiled.h)
    unsigned release;       // of Java
    const char *tag;        // letters, digits and dashes
    // NULL, or a folder for copies that are to take their originals' places. Each jar that has an entry then gets the
    // new one, since they may serve different JVMs, and the result is pairs of paths: a copy, and its original.
    const char *in_place;
} JarPatch;

// Writes patched copies of head's jars, and returns their class path, which has as many elements as head's. The copies
// are hidden files beside head's first jar, named after the tag; using a tag again replaces them.
GStrv classes_patch(HostJars *base, HostJars *head, const JarPatch *changes, GError **err);

// Removes the copies of every tag.
bool classes_remove_patches(HostJars *head, GError **err);

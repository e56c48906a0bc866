// Jars, for the comparison and for the code that reads them on a host.
#pragma once

#include "analysis/bytecode/zip.h"

#define JAR_MANIFEST "META-INF/MANIFEST.MF"
#define JAR_SERVICES "META-INF/services/"
#define JAR_BENCHMARK_LIST "META-INF/BenchmarkList"
#define JAR_COMPILER_HINTS "META-INF/CompilerHints"

typedef struct Jar Jar;

typedef struct JarEntry {
    ZipEntry zip;
    const Jar *jar;
    const char *path;      // its name without META-INF/versions/N/ or BOOT-INF/classes/
    unsigned release;      // that N, or 0
    bool is_absent;        // only its name, size and checksum are known
    GBytes *record;        // its local record, if that came apart from the jar's bytes
    guint64 digest;        // of a jar in a jar: of its entries, stamps aside; 0 if it was not opened
    struct JarEntry *next; // another of the same path, earlier on the class path
} JarEntry;

struct Jar {
    char *name;
    unsigned position; // on the class path
    GBytes *bytes;     // NULL if it is on a host
    ZipDirectory directory;
    GArray *entries; // of JarEntry, in the order of the directory
    GStringChunk *names;
    char *manifest; // NULL if it has none
    bool is_multi_release;
    const JarEntry *outer; // the entry of a real jar that it lies in; NULL for a real jar
};

Jar *jar_new(const char *name, GBytes *bytes); // with no entries; `bytes` may be NULL
void jar_free(Jar *jar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jar, jar_free)

// Appends an entry whose name lasts as long as the jar. The result is valid until the next one is appended.
JarEntry *jar_append(Jar *jar, const ZipEntry *zip);

// Appends the entries that `listing`, the bytes of the jar's `directory`, describes.
bool jar_list(Jar *jar, GBytes *listing, GError **err);

// A jar with its entries listed. Fails with ANALYSIS_ERROR_INPUT or _LIMIT.
Jar *jar_open(const char *name, GBytes *bytes, GError **err);

static inline JarEntry *jar_entry(const Jar *jar, guint index) {
    return &g_array_index(jar->entries, JarEntry, index);
}

JarEntry *jar_find(const Jar *jar, const char *name); // by a linear search; NULL if there is none

// Sets `manifest` and `is_multi_release`.
bool jar_read_manifest(Jar *jar, GError **err);

// These fail with ANALYSIS_ERROR_INPUT or _LIMIT, and leave it to the caller to name the entry.
GBytes *jar_content(const JarEntry *entry, GError **err);
bool jar_copy(ZipWriter *writer, const char *name, const JarEntry *entry, GError **err);

// The content as a string; NULL if `entry` is NULL or cannot be read.
char *jar_text(const JarEntry *entry);

bool jar_path_is_class(const char *path);
bool jar_path_is_signature(const char *path);
bool jar_path_is_pom(const char *path);   // META-INF/maven/GROUP/ARTIFACT/pom.properties
bool jar_path_is_stamp(const char *path); // it differs from build to build, and no code depends on it
bool jar_path_is_jar(const char *path);

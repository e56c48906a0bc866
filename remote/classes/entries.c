#include "remote/classes/entries.h"

#include "analysis/bytecode/names.h"
#include "remote/classes/jars.h"

#include <string.h>

static GHashTable *read_entries(Host *host, const GPtrArray *wanted, GError **err) {
    g_autoptr(GHashTable) entries = entries_new();
    if (!classes_fetch_entries(host, wanted, err))
        return NULL;
    for (guint i = 0; i < wanted->len; i++) {
        const JarEntry *entry = wanted->pdata[i];
        GError *problem = NULL;
        GBytes *content = jar_content(entry, &problem);
        if (!content) {
            classes_refuse(entry->path, problem, err);
            return NULL;
        }
        g_hash_table_insert(entries, g_strdup(entry->path), content);
    }
    return g_steal_pointer(&entries);
}

GHashTable *classes_read_kin(HostJars *jars, GHashTable *like, unsigned release, GError **err) {
    g_autoptr(GHashTable) families = entries_families(like);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, jars->path->entries);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        JarEntry *entry = entry_is_among(families, path) ? classpath_find(jars->path, path, release) : NULL;
        if (entry)
            g_ptr_array_add(wanted, entry);
    }
    return read_entries(jars->host, wanted, err);
}

static bool may_matter(const char *path) {
    return !jar_path_is_stamp(path) && !jar_path_is_signature(path) && !g_str_equal(path, JAR_MANIFEST);
}

GHashTable *classes_read_differences(HostJars *jars, HostJars *other, unsigned release, GError **err) {
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, other->path->entries);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        JarEntry *was = classpath_find(jars->path, path, release), *is = classpath_find(other->path, path, release);
        if (is && may_matter(path) && (!was || was->zip.crc != is->zip.crc || was->zip.size != is->zip.size))
            g_ptr_array_add(wanted, is);
    }
    GHashTable *entries = read_entries(other->host, wanted, err);
    g_hash_table_iter_init(&each, jars->path->entries);
    for (void *path; entries && g_hash_table_iter_next(&each, &path, NULL);)
        if (may_matter(path) && !g_hash_table_contains(other->path->entries, path))
            g_hash_table_insert(entries, g_strdup(path), NULL);
    return entries;
}

GHashTable *classes_read_own(HostJars *jars, const CodeDiff *code, GError **err) {
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, jars->path->entries);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        JarEntry *entry = jar_path_is_class(path) ? classpath_find(jars->path, path, code_release(code)) : NULL;
        g_autofree char *class = entry ? g_strndup(path, strlen(path) - strlen(".class")) : NULL;
        g_autofree char *name = class ? name_dotted(class) : NULL;
        if (name && code_origin(code, name) == CODE_PROJECT)
            g_ptr_array_add(wanted, entry);
    }
    return read_entries(jars->host, wanted, err);
}

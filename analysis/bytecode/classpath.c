#include "analysis/bytecode/classpath.h"

#include "analysis/bytecode/names.h"

#include <string.h>

ClassPath *classpath_new(void) {
    ClassPath *path = g_atomic_rc_box_new0(ClassPath);
    path->jars = g_ptr_array_new_with_free_func((GDestroyNotify)jar_free);
    path->entries = g_hash_table_new(g_str_hash, g_str_equal);
    path->gaps = g_ptr_array_new_with_free_func(g_free);
    return path;
}

ClassPath *classpath_ref(const ClassPath *path) {
    return g_atomic_rc_box_acquire((ClassPath *)path);
}

static void clear_path(void *data) {
    ClassPath *path = data;
    g_hash_table_unref(path->entries);
    g_ptr_array_unref(path->jars);
    g_ptr_array_unref(path->gaps);
}

void classpath_free(ClassPath *path) {
    if (path)
        g_atomic_rc_box_release_full(path, clear_path);
}

void classpath_append(ClassPath *path, Jar *jar) {
    jar->position = path->jars->len;
    g_ptr_array_add(path->jars, jar);
    for (guint i = 0; i < jar->entries->len; i++) {
        JarEntry *entry = jar_entry(jar, i);
        if (!*name_simple(entry->path) || (jar->outer && !jar_path_is_class(entry->path)))
            continue;
        entry->next = g_hash_table_lookup(path->entries, entry->path);
        g_hash_table_insert(path->entries, (char *)entry->path, entry);
    }
}

JarEntry *classpath_find(const ClassPath *path, const char *name, unsigned release) {
    JarEntry *best = NULL;
    for (JarEntry *entry = g_hash_table_lookup(path->entries, name); entry; entry = entry->next) {
        bool visible = !entry->release || (entry->jar->is_multi_release && (!release || entry->release <= release));
        bool shadowed = best && entry->jar->outer && !best->jar->outer;
        if (visible && !shadowed && (!best || entry->jar != best->jar || entry->release > best->release))
            best = entry;
    }
    return best;
}

JarEntry *classpath_find_class(const ClassPath *path, const char *name, unsigned release) {
    g_autofree char *entry = g_strconcat(name, ".class", NULL);
    return classpath_find(path, entry, release);
}

char *classpath_services(const ClassPath *path, const char *name) {
    const JarEntry *last = g_hash_table_lookup(path->entries, name);
    g_autoptr(GString) all = g_string_new(NULL);
    for (const JarEntry *entry = last; entry; entry = entry->next) {
        g_autofree char *text = jar_text(entry);
        if (!text)
            return NULL;
        g_string_prepend(g_string_prepend_c(all, '\n'), text);
    }
    return last ? g_strdup(all->str) : NULL;
}

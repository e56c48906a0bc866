#include "analysis/bytecode/classfile.h"
#include "analysis/bytecode/extract.h"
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
        if (!*name_simple(entry->path))
            continue;
        entry->next = g_hash_table_lookup(path->entries, entry->path);
        g_hash_table_insert(path->entries, (char *)entry->path, entry);
    }
}

static bool add_jar(ClassPath *path, const char *name, GBytes *bytes, GError **err) {
    g_autoptr(Jar) jar = jar_new(name, bytes);
    size_t size = g_bytes_get_size(bytes), tail_size = MIN(size, ZIP_TAIL_BYTES);
    g_autoptr(GBytes) tail = g_bytes_new_from_bytes(bytes, size - tail_size, tail_size);
    if (!zip_locate(tail, size, &jar->directory, err))
        return false;
    g_autoptr(GBytes) listing = g_bytes_new_from_bytes(bytes, jar->directory.start, jar->directory.size);
    if (!jar_list(jar, listing, err))
        return false;
    if (extract_recognises(jar))
        return extract_read(path, jar, err);
    if (!jar_read_manifest(jar, err))
        return false;
    classpath_append(path, g_steal_pointer(&jar));
    return true;
}

static bool add_class(ClassPath *path, const char *name, GBytes *bytes, GError **err) {
    g_autoptr(ClassFile) class = classfile_parse(bytes, err);
    if (!class)
        return false;
    g_auto(ZipWriter) writer = zip_writer(0);
    g_autofree char *entry = g_strconcat(class->name, ".class", NULL);
    zip_add(&writer, entry, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autoptr(GBytes) jar = zip_finish(&writer);
    return add_jar(path, name, jar, err);
}

bool classpath_add(ClassPath *path, const char *name, GBytes *bytes, GError **err) {
    Cursor in = cursor_over(bytes);
    if (cursor_big(&in, 4) == CLASSFILE_MAGIC ? add_class(path, name, bytes, err) : add_jar(path, name, bytes, err))
        return true;
    g_prefix_error(err, "%s: ", name);
    g_ptr_array_add(path->gaps, g_strdup(name));
    return false;
}

JarEntry *classpath_find(const ClassPath *path, const char *name, unsigned release) {
    JarEntry *best = NULL;
    for (JarEntry *entry = g_hash_table_lookup(path->entries, name); entry; entry = entry->next) {
        bool visible = !entry->release || (entry->jar->is_multi_release && (!release || entry->release <= release));
        if (visible && (!best || entry->jar != best->jar || entry->release > best->release))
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

static int compare_methods(const void *a, const void *b) {
    const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    int order = strcmp(json_get_text(left, "name"), json_get_text(right, "name"));
    return order ? order : strcmp(json_get_text(left, "descriptor"), json_get_text(right, "descriptor"));
}

static void list_methods(const JarEntry *entry, GPtrArray *methods, GPtrArray *warnings) {
    g_autoptr(ClassFile) class = classfile_load(entry, warnings);
    for (guint i = 0; class && i < class->methods->len; i++) {
        const Member *method = class->methods->pdata[i];
        g_autofree char *name = name_of_member(class->name, method->name);
        g_ptr_array_add(methods, json_pack("{so so si}", "name", json_text(name), "descriptor",
                                           json_text(method->descriptor), "size", (int)method->code.left));
    }
}

json_t *classpath_methods(const ClassPath *path, GPtrArray *warnings) {
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    for (guint i = 0; i < path->jars->len; i++) {
        const Jar *jar = path->jars->pdata[i];
        for (guint at = 0; at < jar->entries->len; at++) {
            const JarEntry *entry = jar_entry(jar, at);
            if (!entry->is_absent && jar_path_is_class(entry->path) && classpath_find(path, entry->path, 0) == entry)
                list_methods(entry, methods, warnings);
        }
    }
    g_ptr_array_sort(methods, compare_methods);
    json_t *list = json_array();
    for (guint i = 0; i < methods->len; i++)
        json_array_append_new(list, methods->pdata[i]);
    return list;
}

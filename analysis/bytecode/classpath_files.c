// From files to a class path, and to the list of its methods.
#include "analysis/bytecode/class_reader.h"
#include "analysis/bytecode/classpath.h"
#include "analysis/bytecode/extract.h"
#include "analysis/bytecode/names.h"

#include <string.h>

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

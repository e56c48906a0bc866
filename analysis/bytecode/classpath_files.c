// From files to a class path, and to the list of its methods.
#include "analysis/bytecode/class_reader.h"
#include "analysis/bytecode/classpath.h"
#include "analysis/bytecode/extract.h"
#include "analysis/bytecode/hash.h"
#include "analysis/bytecode/names.h"

#include <string.h>

enum { NESTING_MAX = 3, NESTED_JARS_MAX = 4096, NESTED_BYTES_MAX = 1 << 30 };

static void open_nested(ClassPath *path, const Jar *jar, int depth);

// A jar that is built again from the same classes differs in its dates alone.
static guint64 digest_of(const Jar *jar) {
    guint64 sum = 0;
    for (guint i = 0; i < jar->entries->len; i++) {
        const JarEntry *entry = jar_entry(jar, i);
        guint64 content = entry->digest ? entry->digest : hash_number(entry->zip.crc, entry->zip.size);
        if (*name_simple(entry->path) && !jar_path_is_stamp(entry->path) && !g_str_equal(entry->path, JAR_MANIFEST))
            sum += hash_number(hash_text(0, entry->zip.name), content);
    }
    return sum | 1;
}

// One that cannot be opened stays a resource like any other.
static void open_entry(ClassPath *path, JarEntry *entry, int depth) {
    if (path->jars->len >= NESTED_JARS_MAX || entry->zip.size > NESTED_BYTES_MAX - path->nested_bytes)
        return;
    path->nested_bytes += entry->zip.size;
    g_autoptr(GBytes) bytes = jar_content(entry, NULL);
    g_autoptr(Jar) opened = bytes ? jar_open(entry->path, bytes, NULL) : NULL;
    if (!opened || !jar_read_manifest(opened, NULL))
        return;
    Jar *jar = g_steal_pointer(&opened);
    jar->outer = entry->jar->outer ? entry->jar->outer : entry;
    classpath_append(path, jar);
    open_nested(path, jar, depth + 1);
    entry->digest = digest_of(jar);
}

static void open_nested(ClassPath *path, const Jar *jar, int depth) {
    for (guint i = 0; i < jar->entries->len && depth < NESTING_MAX; i++)
        if (jar_path_is_jar(jar_entry(jar, i)->path) && !jar_entry(jar, i)->is_absent)
            open_entry(path, jar_entry(jar, i), depth);
}

static bool add_jar(ClassPath *path, const char *name, GBytes *bytes, GError **err) {
    guint first = path->jars->len;
    g_autoptr(Jar) jar = jar_open(name, bytes, err);
    if (!jar || !(extract_recognises(jar) ? extract_read(path, jar, err) : jar_read_manifest(jar, err)))
        return false;
    if (!extract_recognises(jar))
        classpath_append(path, g_steal_pointer(&jar));
    for (guint end = path->jars->len; first < end; first++)
        open_nested(path, path->jars->pdata[first], 0);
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

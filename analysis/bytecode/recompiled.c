#include "analysis/bytecode/recompiled.h"

#include "analysis/bytecode/class_reader.h"
#include "analysis/bytecode/code.h"
#include "analysis/bytecode/names.h"

#include <string.h>

GHashTable *entries_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

static ClassPath *class_path_of(GHashTable *entries) {
    g_auto(ZipWriter) writer = zip_writer(0);
    GHashTableIter each;
    g_hash_table_iter_init(&each, entries);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        if (bytes)
            zip_add(&writer, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autoptr(GBytes) jar = zip_finish(&writer);
    ClassPath *path = classpath_new();
    classpath_add(path, "recompiled.jar", jar, NULL); // if it fails, the comparison warns of the gap
    return path;
}

bool entries_behave_alike(GHashTable *a, GHashTable *b) {
    g_autoptr(ClassPath) first = class_path_of(a), second = class_path_of(b);
    g_autoptr(CodeDiff) code = code_compare(first, second, NULL, 0);
    return code_identical(code);
}

static bool same_constant(const Member *a, const Member *b) {
    if (!a->constant || !b->constant)
        return !a->constant;
    g_autofree char *first = constant_describe(classfile_constant(a->class, a->constant));
    g_autofree char *second = constant_describe(classfile_constant(b->class, b->constant));
    return g_str_equal(first, second);
}

static bool keeps_members(const GPtrArray *members, const ClassFile *after) {
    for (guint i = 0; i < members->len; i++) {
        const Member *old = members->pdata[i], *new = classfile_member(after, old->name, old->descriptor);
        unsigned linked = ~(unsigned)(ACC_SYNCHRONIZED | ACC_VOLATILE | ACC_TRANSIENT);
        if (!(old->access & (ACC_PRIVATE | ACC_SYNTHETIC)) && !g_str_equal(old->name, "<clinit>") &&
            (!new || (new->access &linked) != (old->access & linked) || !same_constant(old, new)))
            return false;
    }
    return true;
}

static bool breaks_users(const ClassFile *before, const ClassFile *after) {
    if (!after || before->access != after->access || before->supertypes->len != after->supertypes->len)
        return true;
    for (guint i = 0; i < before->supertypes->len; i++)
        if (!g_str_equal(before->supertypes->pdata[i], after->supertypes->pdata[i]))
            return true;
    for (guint i = 0; i < after->methods->len; i++) {
        const Member *method = after->methods->pdata[i];
        if (method->access & ACC_ABSTRACT && !classfile_member(before, method->name, method->descriptor))
            return true;
    }
    return !keeps_members(before->fields, after) || !keeps_members(before->methods, after);
}

bool entries_break_users(GHashTable *before, GHashTable *after) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, before);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);) {
        GBytes *now = g_hash_table_lookup(after, path);
        g_autoptr(ClassFile) old = classfile_parse(bytes, NULL), new = now ? classfile_parse(now, NULL) : NULL;
        if (old && !name_has_number(old->name) && breaks_users(old, new)) // no other file can name an anonymous class
            return true;
    }
    return false;
}

guint entries_count(GHashTable *entries) {
    g_autoptr(GList) all = g_hash_table_get_values(entries);
    all = g_list_remove_all(all, NULL);
    return g_list_length(all);
}

static void put(GHashTable *entries, const char *path, GBytes *bytes) {
    g_hash_table_insert(entries, g_strdup(path), bytes ? g_bytes_ref(bytes) : NULL);
}

void entries_add_all(GHashTable *entries, GHashTable *more) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, more);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        put(entries, path, bytes);
}

// Of the paths of both, those in the families; or with none, those that differ.
static GHashTable *select_entries(GHashTable *before, GHashTable *after, GHashTable *families) {
    GHashTable *selected = entries_new();
    g_autoptr(GList) paths = g_list_concat(g_hash_table_get_keys(before), g_hash_table_get_keys(after));
    for (const GList *path = paths; path; path = path->next) {
        GBytes *was = g_hash_table_lookup(before, path->data), *is = g_hash_table_lookup(after, path->data);
        if (families ? entry_is_among(families, path->data) : was && is ? !g_bytes_equal(was, is) : was != is)
            put(selected, path->data, is);
    }
    return selected;
}

GHashTable *entries_differences(GHashTable *before, GHashTable *after) {
    return select_entries(before, after, NULL);
}

GHashTable *entries_replacing(GHashTable *before, GHashTable *after, GHashTable *families) {
    return select_entries(before, after, families);
}

static char *family_of(const char *path) {
    return jar_path_is_class(path) ? g_strndup(path, MIN(name_outer_length(path), strlen(path) - strlen(".class")))
                                   : g_strconcat(path, "/", NULL);
}

GHashTable *entries_families(GHashTable *entries) {
    GHashTable *families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, entries);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        g_hash_table_add(families, family_of(path));
    return families;
}

bool entry_is_among(GHashTable *families, const char *path) {
    g_autofree char *family = family_of(path);
    return g_hash_table_contains(families, family);
}
